; A program gives the same result after copying and narrowing. On the host, all these spaces are one memory.
; RUN: lli %s
; RUN: %opt -passes='ferrule-infer-as<flat=0>' -S %s -o %t && FileCheck %s < %t && lli %t
@a = addrspace(1) global [4 x i32] [i32 1, i32 2, i32 3, i32 4]
@b = addrspace(3) global [4 x i32] [i32 50, i32 60, i32 70, i32 80]

; CHECK-NOT: load i32, ptr %
; CHECK: @weave.as.
; CHECK-NOT: load i32, ptr %
define internal i32 @weave(ptr %p, ptr %q, i32 %n) {
  %stop = icmp eq i32 %n, 0
  br i1 %stop, label %done, label %more
more:
  %v = load i32, ptr %p
  %next = getelementptr inbounds i32, ptr %p, i64 1
  %less = sub i32 %n, 1
  %rest = call i32 @weave(ptr %q, ptr %next, i32 %less)
  %twice = shl i32 %rest, 1
  %sum = add i32 %twice, %v
  ret i32 %sum
done:
  ret i32 0
}

define i32 @main() {
  %r = call i32 @weave(ptr addrspacecast (ptr addrspace(1) @a to ptr), ptr addrspacecast (ptr addrspace(3) @b to ptr), i32 5)
  %wrong = icmp ne i32 %r, 637
  %status = zext i1 %wrong to i32
  ret i32 %status
}
