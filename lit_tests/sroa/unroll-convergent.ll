; A loop's convergence token stands for its trips, so unrolling would leave several outside any loop.
; RUN: %opt -passes='ferrule-sroa<no-inline>' -S %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"
declare i32 @exchange(i32) convergent

; CHECK: phi
; CHECK-NEXT: call token @llvm.experimental.convergence.loop
; CHECK-NOT: call token @llvm.experimental.convergence.loop
define i32 @heart() convergent {
entry:
  %outer = call token @llvm.experimental.convergence.entry()
  %a = alloca [4 x i32]
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %trip = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %outer) ]
  %v = call i32 @exchange(i32 %i) [ "convergencectrl"(token %trip) ]
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  store i32 %v, ptr %p
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 4
  br i1 %done, label %exit, label %loop
exit:
  %r = load i32, ptr %a
  ret i32 %r
}
