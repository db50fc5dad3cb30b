; A pointer that has strayed onto another object is based on that one too once it has been an integer. A constant offset
; on the way does not hide that it strayed, in this function or in a caller.
; RUN: %opt -passes=ferrule-infer-as -S %s | FileCheck %s
target triple = "amdgcn-amd-amdhsa"
@tile = internal addrspace(3) global [64 x i32] poison

; CHECK-LABEL: @callee(
; CHECK: store i8 0, ptr %back
define internal void @callee(ptr %p) {
  %next = getelementptr i8, ptr %p, i64 4
  %bits = ptrtoint ptr %next to i64
  %back = inttoptr i64 %bits to ptr
  store i8 0, ptr %back
  ret void
}

; CHECK-LABEL: @k(
; CHECK: store i8 1, ptr %back
; CHECK: store i8 2, ptr addrspace(3)
; CHECK: store i8 3, ptr addrspace(1)
define amdgpu_kernel void @k(ptr %global) {
  %shared = addrspacecast ptr addrspace(3) @tile to ptr
  %to = ptrtoint ptr %global to i64
  %from = ptrtoint ptr %shared to i64
  %distance = sub i64 %to, %from
  %strayed = getelementptr i8, ptr %shared, i64 %distance
  call void @callee(ptr %strayed)

  %frozen = freeze ptr %strayed
  %next = getelementptr i8, ptr %frozen, i64 4
  %bits = ptrtoint ptr %next to i64
  %back = inttoptr i64 %bits to ptr
  store i8 1, ptr %back

  %near = getelementptr i8, ptr %shared, i64 4
  %near_bits = ptrtoint ptr %near to i64
  %near_back = inttoptr i64 %near_bits to ptr
  store i8 2, ptr %near_back

  %given = getelementptr i8, ptr %global, i64 4
  %given_bits = ptrtoint ptr %given to i64
  %given_back = inttoptr i64 %given_bits to ptr
  store i8 3, ptr %given_back
  ret void
}
