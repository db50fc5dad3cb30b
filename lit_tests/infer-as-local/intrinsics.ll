; Intrinsics that ask about a pointer are answered only where null would get the same answer.
; RUN: %opt -passes=ferrule-infer-as-local -S %s | FileCheck %s
target triple = "amdgcn-amd-amdhsa"
@tile = addrspace(3) global [64 x i8] poison
declare void @use(i1, i1, i64)

; CHECK-LABEL: @of_an_object(
; CHECK: %size = call i64 @llvm.objectsize.i64.p3(ptr addrspace(3) %p,
; CHECK: @use(i1 true, i1 false, i64 %size)
define void @of_an_object(i64 %i) {
  %p = getelementptr inbounds i8, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i64 %i
  %shared = call i1 @llvm.amdgcn.is.shared(ptr %p)
  %private = call i1 @llvm.amdgcn.is.private(ptr %p)
  %size = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 true, i1 false, i1 false)
  call void @use(i1 %shared, i1 %private, i64 %size)
  ret void
}

; CHECK-LABEL: @of_maybe_null(
; CHECK: [[SHARED:%.*]] = icmp ne ptr addrspace(3) %a, addrspacecast (ptr null to ptr addrspace(3))
; CHECK: %size = call i64 @llvm.objectsize.i64.p0(ptr %p,
; CHECK: @use(i1 [[SHARED]], i1 false, i64 %size)
define void @of_maybe_null(ptr addrspace(3) %a) {
  %p = addrspacecast ptr addrspace(3) %a to ptr
  %shared = call i1 @llvm.amdgcn.is.shared(ptr %p)
  %private = call i1 @llvm.amdgcn.is.private(ptr %p)
  %size = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 true, i1 false, i1 false)
  call void @use(i1 %shared, i1 %private, i64 %size)
  ret void
}

; CHECK-LABEL: @of_maybe_outside(
; CHECK: call i1 @llvm.amdgcn.is.shared(ptr %p)
define i1 @of_maybe_outside(i64 %i) {
  %p = getelementptr i8, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i64 %i
  %shared = call i1 @llvm.amdgcn.is.shared(ptr %p)
  ret i1 %shared
}
