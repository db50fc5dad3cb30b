; Both returns of an internal encoder end in binary 01, so the caller's tag check cannot fail.
; RUN: lli %s
; RUN: %opt -passes=ferrule-ipsccp -S %s -o %t && FileCheck %s < %t && lli %t
; CHECK-NOT: call void @dead

@inputs = global [6 x [2 x i32]] [[2 x i32] [i32 0, i32 0], [2 x i32] [i32 1, i32 1], [2 x i32] [i32 1515852340, i32 37], [2 x i32] [i32 -1, i32 250], [2 x i32] [i32 -2147483647, i32 700], [2 x i32] [i32 305419800, i32 9]]
@results = constant [6 x i32] [i32 9, i32 41, i32 -1516165735, i32 3993, i32 11225, i32 591749657]
@calls = global i32 0

define void @dead() noinline {
  %old = load volatile i32, ptr @calls
  %new = add i32 %old, 1
  store volatile i32 %new, ptr @calls
  ret void
}

define internal i32 @encode(i32 noundef %value, i32 noundef %limit) noinline {
entry:
  %fits = icmp ult i32 %value, %limit
  br i1 %fits, label %short, label %long
short:
  %s = shl i32 %value, 3
  %s.tagged = or i32 %s, 5
  ret i32 %s.tagged
long:
  %sum = add i32 %value, %limit
  %l = shl i32 %sum, 4
  %l.tagged = or i32 %l, 9
  ret i32 %l.tagged
}

define i32 @test(i32 noundef %x, i32 noundef %n) noinline {
entry:
  %boxed = call i32 @encode(i32 %x, i32 %n)
  %tag = and i32 %boxed, 3
  %bad = icmp ne i32 %tag, 1
  br i1 %bad, label %report, label %out
report:
  call void @dead()
  br label %out
out:
  ret i32 %boxed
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
