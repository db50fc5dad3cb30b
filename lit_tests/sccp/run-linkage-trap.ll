; The call needs a weak hook and a volatile flag both to be nonzero; each is zero here, but either can change from outside.
; RUN: lli %s
; RUN: %opt -passes=ferrule-ipsccp -S %s -o %t && FileCheck %s < %t && lli %t
; CHECK: call void @live

@inputs = global [6 x [2 x i32]] [[2 x i32] [i32 0, i32 0], [2 x i32] [i32 1, i32 1], [2 x i32] [i32 1515852340, i32 37], [2 x i32] [i32 -1, i32 250], [2 x i32] [i32 -2147483647, i32 700], [2 x i32] [i32 305419800, i32 9]]
@results = constant [6 x i32] [i32 0, i32 0, i32 1515852305, i32 -251, i32 -2147482947, i32 305419793]
@calls = global i32 0

define void @live() noinline {
  %old = load volatile i32, ptr @calls
  %new = add i32 %old, 1
  store volatile i32 %new, ptr @calls
  ret void
}

@enabled = internal global i32 0

define weak i32 @hook() noinline {
  ret i32 0
}

define i32 @test(i32 noundef %x, i32 noundef %n) noinline {
entry:
  %hooked = call i32 @hook()
  %flag = load volatile i32, ptr @enabled
  %has.hook = icmp ne i32 %hooked, 0
  %has.flag = icmp ne i32 %flag, 0
  %both = and i1 %has.hook, %has.flag
  br i1 %both, label %report, label %out
report:
  call void @live()
  br label %out
out:
  %mixed = xor i32 %x, %n
  %sum = add i32 %mixed, %hooked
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
