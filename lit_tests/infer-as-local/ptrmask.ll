; A mask is applied to the narrow pointer only if it clears the same bits there.
; RUN: %opt -passes=ferrule-infer-as-local -S %s | FileCheck %s
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @low_bits(
; CHECK-NEXT: %m = call ptr addrspace(3) @llvm.ptrmask.p3.i32(ptr addrspace(3) %a, i32 -16)
; CHECK-NEXT: store i8 0, ptr addrspace(3) %m
define void @low_bits(ptr addrspace(3) %a) {
  %f = addrspacecast ptr addrspace(3) %a to ptr
  %m = call nonnull ptr @llvm.ptrmask(ptr %f, i64 -16)
  store i8 0, ptr %m
  ret void
}

; CHECK-LABEL: @any_bits(
; CHECK: %m = call ptr @llvm.ptrmask.p0.i64(ptr %f, i64 %mask)
; CHECK-NEXT: [[NARROW:%.*]] = addrspacecast ptr %m to ptr addrspace(3)
; CHECK-NEXT: store i8 0, ptr addrspace(3) [[NARROW]]
define void @any_bits(ptr addrspace(3) %a, i64 %mask) {
  %f = addrspacecast ptr addrspace(3) %a to ptr
  %m = call ptr @llvm.ptrmask(ptr %f, i64 %mask)
  store i8 0, ptr %m
  ret void
}

; Masking LDS null, which is all ones, would make it another address.
; CHECK-LABEL: @masked_null(
; CHECK: %m = call ptr @llvm.ptrmask.p0
; CHECK: icmp eq ptr %m, null
define i1 @masked_null(ptr addrspace(3) %a) {
  %f = addrspacecast ptr addrspace(3) %a to ptr
  %m = call ptr @llvm.ptrmask(ptr %f, i64 -16)
  %c = icmp eq ptr %m, null
  ret i1 %c
}

; CHECK-LABEL: @masked_null_cast_back(
; CHECK: addrspacecast ptr %m to ptr addrspace(3)
define ptr addrspace(3) @masked_null_cast_back(ptr addrspace(3) %a) {
  %f = addrspacecast ptr addrspace(3) %a to ptr
  %m = call ptr @llvm.ptrmask(ptr %f, i64 -16)
  %n = addrspacecast ptr %m to ptr addrspace(3)
  ret ptr addrspace(3) %n
}
