; The target's conventions give spaces, and so do assumptions wherever they hold.
; RUN: %opt -passes=ferrule-infer-as-local -S %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @kernel(
; CHECK: @llvm.lifetime.start.p0({{(i64 4, )?}}ptr %cell)
; CHECK: store i32 0, ptr addrspace(5)
; CHECK: store i32 1, ptr addrspace(1)
define ptx_kernel void @kernel(ptr %out) {
  %cell = alloca i32
  call void @llvm.lifetime.start.p0(i64 4, ptr %cell)
  store i32 0, ptr %cell
  store i32 1, ptr %out
  ret void
}

; CHECK-LABEL: @assumption(
; CHECK: assuming:
; CHECK: store i32 0, ptr addrspace(3)
; CHECK: store i32 1, ptr addrspace(3) %late
; CHECK: after:
; CHECK: store i32 2, ptr %early
define void @assumption(ptr %p, i1 %c) {
  %early = getelementptr inbounds i32, ptr %p, i64 1
  br i1 %c, label %assuming, label %after
assuming:
  %shared = call i1 @llvm.nvvm.isspacep.shared(ptr %p)
  call void @llvm.assume(i1 %shared)
  store i32 0, ptr %early
  %late = getelementptr inbounds i32, ptr %p, i64 2
  store i32 1, ptr %late
  br label %after
after:
  store i32 2, ptr %early
  ret void
}
