; A flag word is updated on two paths of a loop, neither of which ever sets bit 0, 1 or 3.
; RUN: lli %s
; RUN: %opt -passes=ferrule-ipsccp -S %s -o %t && FileCheck %s < %t && lli %t
; CHECK-NOT: call void @dead

@inputs = global [6 x [2 x i32]] [[2 x i32] [i32 0, i32 0], [2 x i32] [i32 1, i32 1], [2 x i32] [i32 1515852340, i32 37], [2 x i32] [i32 -1, i32 250], [2 x i32] [i32 -2147483647, i32 700], [2 x i32] [i32 305419800, i32 9]]
@results = constant [6 x i32] [i32 256, i32 260, i32 340, i32 500, i32 436, i32 292]
@calls = global i32 0

define void @dead() noinline {
  %old = load volatile i32, ptr @calls
  %new = add i32 %old, 1
  store volatile i32 %new, ptr @calls
  ret void
}

define i32 @test(i32 noundef %x, i32 noundef %n) noinline {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %flags = phi i32 [ 256, %entry ], [ %flags.next, %latch ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %event = add i32 %x, %i
  %odd = trunc i32 %event to i1
  br i1 %odd, label %set, label %toggle
set:
  %with = or i32 %flags, 4
  br label %latch
toggle:
  %field = and i32 %event, 240
  %flipped = xor i32 %flags, %field
  br label %latch
latch:
  %flags.next = phi i32 [ %with, %set ], [ %flipped, %toggle ]
  %i.next = add i32 %i, 1
  br label %head
exit:
  %reserved = and i32 %flags, 11
  %bad = icmp ne i32 %reserved, 0
  br i1 %bad, label %report, label %out
report:
  call void @dead()
  br label %out
out:
  ret i32 %flags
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
  %more = icmp ult i64 %k.next, 6
  br i1 %more, label %next, label %done
done:
  %count = load volatile i32, ptr @calls
  %count.ok = icmp eq i32 %count, 0
  %status = select i1 %count.ok, i32 0, i32 2
  ret i32 %status
wrong:
  ret i32 1
}
