; A trip through an integer is seen through only if it changes no bit.
; RUN: %opt -passes=ferrule-infer-as-local -S %s | FileCheck %s
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @same_bits(
; CHECK-NEXT: store i8 0, ptr addrspace(1) %a
; CHECK-NEXT: store i8 1, ptr addrspace(3) %b
; CHECK-NEXT: ret
define void @same_bits(ptr addrspace(1) %a, ptr addrspace(3) %b) {
  %i = ptrtoint ptr addrspace(1) %a to i64
  %p = inttoptr i64 %i to ptr
  store i8 0, ptr %p
  %f = addrspacecast ptr addrspace(3) %b to ptr
  %j = ptrtoint ptr %f to i64
  %q = inttoptr i64 %j to ptr
  store i8 1, ptr %q
  ret void
}

; CHECK-LABEL: @other_bits(
; CHECK: store i8 0, ptr %p
; CHECK: store i8 1, ptr %q
define void @other_bits(ptr addrspace(1) %a, ptr addrspace(3) %b) {
  %i = ptrtoint ptr addrspace(1) %a to i32
  %p = inttoptr i32 %i to ptr
  store i8 0, ptr %p
  %j = ptrtoint ptr addrspace(3) %b to i64
  %q = inttoptr i64 %j to ptr
  store i8 1, ptr %q
  ret void
}

; The integer is based on whatever %distance was computed from, too.
; CHECK-LABEL: @moved_to_another_object(
; CHECK: store i8 0, ptr %p
define void @moved_to_another_object(ptr addrspace(1) %a, i64 %distance) {
  %f = addrspacecast ptr addrspace(1) %a to ptr
  %moved = getelementptr i8, ptr %f, i64 %distance
  %i = ptrtoint ptr %moved to i64
  %p = inttoptr i64 %i to ptr
  store i8 0, ptr %p
  ret void
}
