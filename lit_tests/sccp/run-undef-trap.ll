; A byte inserted into an undef word is fully defined when read back, because undef is not poison.
; RUN: lli %s
; RUN: %opt -passes=ferrule-ipsccp -S %s -o %t && FileCheck %s < %t && lli %t
; CHECK: call void @live

@inputs = global [4 x [2 x i32]] [[2 x i32] [i32 0, i32 0], [2 x i32] [i32 42, i32 1], [2 x i32] [i32 298, i32 5], [2 x i32] [i32 43, i32 2]]
@results = constant [4 x i32] [i32 0, i32 43, i32 47, i32 45]
@calls = global i32 0

define void @live() noinline {
  %old = load volatile i32, ptr @calls
  %new = add i32 %old, 1
  store volatile i32 %new, ptr @calls
  ret void
}

define i32 @test(i32 noundef %x, i32 noundef %n) noinline {
entry:
  %kept = and i32 undef, -65281
  %byte = and i32 %x, 255
  %placed = shl i32 %byte, 8
  %word = or i32 %kept, %placed
  %down = lshr i32 %word, 8
  %field = and i32 %down, 255
  %match = icmp eq i32 %field, 42
  br i1 %match, label %report, label %out
report:
  call void @live()
  br label %out
out:
  %sum = add i32 %field, %n
  ret i32 %sum
}

define i32 @main() {
entry:
  br label %next
next:
  %k = phi i64 [ 0, %entry ], [ %k.next, %passed ]
  %x.addr = getelementptr [2 x i32], ptr @inputs, i64 %k, i64 0
  %n.addr = getelementptr [2 x i32], ptr @inputs, i64 %k, i64 1
  %x = load volatile i32, ptr %x.addr
  %n = load volatile i32, ptr %n.addr
  %got = call i32 @test(i32 %x, i32 %n)
  %want.addr = getelementptr i32, ptr @results, i64 %k
  %want = load i32, ptr %want.addr
  %same = icmp eq i32 %got, %want
  br i1 %same, label %passed, label %wrong
passed:
  %k.next = add i64 %k, 1
  %more = icmp ult i64 %k.next, 4
  br i1 %more, label %next, label %done
done:
  %count = load volatile i32, ptr @calls
  %count.ok = icmp eq i32 %count, 2
  %status = select i1 %count.ok, i32 0, i32 2
  ret i32 %status
wrong:
  ret i32 1
}
