; A use that stays flat gets a cast of the narrow pointer only where that has the same bits.
; RUN: %opt -passes=ferrule-infer-as-local -S %s | FileCheck %s
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @inside_its_object(
; CHECK-NEXT: %p = getelementptr inbounds i8, ptr addrspace(3) %a, i64 %i
; CHECK-NEXT: [[FLAT:%.*]] = addrspacecast ptr addrspace(3) %p to ptr
; CHECK-NEXT: store ptr [[FLAT]], ptr addrspace(3) %p
define void @inside_its_object(ptr addrspace(3) %a, i64 %i) {
  %f = addrspacecast ptr addrspace(3) %a to ptr
  %p = getelementptr inbounds i8, ptr %f, i64 %i
  store ptr %p, ptr %p
  ret void
}

; An offset of 2^32 is lost in LDS, so %far must stay flat, and the narrow copy must drop nuw.
; CHECK-LABEL: @maybe_outside(
; CHECK: [[FAR:%.*]] = getelementptr i8, ptr addrspace(3) %a, i64 %i
; CHECK: %far = getelementptr nuw i8, ptr %f, i64 %i
; CHECK: %back = getelementptr i8, ptr addrspace(3) [[FAR]], i64 %j
; CHECK: store ptr %far, ptr addrspace(3) %back
define void @maybe_outside(ptr addrspace(3) %a, i64 %i, i64 %j) {
  %f = addrspacecast ptr addrspace(3) %a to ptr
  %far = getelementptr nuw i8, ptr %f, i64 %i
  %back = getelementptr i8, ptr %far, i64 %j
  store ptr %far, ptr %back
  ret void
}
