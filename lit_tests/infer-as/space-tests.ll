; A test of the space holds under its branch, and answers later tests there.
; RUN: %opt -passes=ferrule-infer-as -S %s | FileCheck %s
target triple = "amdgcn-amd-amdhsa"

; CHECK: shared:
; CHECK: store i1 false, ptr addrspace(3)
; CHECK: store i8 4, ptr %far
; CHECK: other:
; CHECK: store i8 1, ptr %p
; CHECK: global:
; CHECK: store i8 2, ptr addrspace(1)
; CHECK: exit:
; CHECK: store i8 3, ptr %p
define void @f(ptr %p, i64 %distance) {
  %is_shared = call i1 @llvm.amdgcn.is.shared(ptr %p)
  br i1 %is_shared, label %shared, label %other
shared:
  %again = call i1 @llvm.amdgcn.is.private(ptr %p)
  store i1 %again, ptr %p
  ; %p may have been moved here from another space, and this may move it back.
  %far = getelementptr i8, ptr %p, i64 %distance
  store i8 4, ptr %far
  br label %exit
other:
  store i8 1, ptr %p
  %is_private = call i1 @llvm.amdgcn.is.private(ptr %p)
  br i1 %is_private, label %exit, label %global
global:
  store i8 2, ptr %p
  br label %exit
exit:
  store i8 3, ptr %p
  ret void
}
