; A float minus itself is NaN for an infinite or NaN input, so the difference is not always zero.
; RUN: lli %s
; RUN: %opt -passes=ferrule-ipsccp -S %s -o %t && FileCheck %s < %t && lli %t
; CHECK: call void @live

@inputs = global [5 x [2 x i32]] [[2 x i32] [i32 0, i32 0], [2 x i32] [i32 1065353216, i32 1], [2 x i32] [i32 2139095040, i32 2], [2 x i32] [i32 2143289344, i32 3], [2 x i32] [i32 -8388608, i32 4]]
@results = constant [5 x i32] [i32 0, i32 1, i32 3, i32 4, i32 5]
@calls = global i32 0

define void @live() noinline {
  %old = load volatile i32, ptr @calls
  %new = add i32 %old, 1
  store volatile i32 %new, ptr @calls
  ret void
}

define i32 @test(i32 noundef %x, i32 noundef %n) noinline {
entry:
  %value = bitcast i32 %x to float
  %difference = fsub float %value, %value
  %not.zero = fcmp une float %difference, 0.0
  %not.self = fcmp une float %difference, %difference
  %nan = and i1 %not.zero, %not.self
  br i1 %nan, label %report, label %out
report:
  call void @live()
  br label %out
out:
  %flag = zext i1 %nan to i32
  %sum = add i32 %n, %flag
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
  %more = icmp ult i64 %k.next, 5
  br i1 %more, label %next, label %done
done:
  %count = load volatile i32, ptr @calls
  %count.ok = icmp eq i32 %count, 3
  %status = select i1 %count.ok, i32 0, i32 2
  ret i32 %status
wrong:
  ret i32 1
}
