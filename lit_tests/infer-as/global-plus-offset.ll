; On AMDGPU a global address is its own flat form, so arithmetic may start at it.
; RUN: %opt -mcpu=gfx942 -passes='ferrule-infer-as<no-loaded-pointers>' -S %s | FileCheck %s
target triple = "amdgcn-amd-amdhsa"
@heap = addrspace(1) global [64 x i8] zeroinitializer

; CHECK-LABEL: @small(
; CHECK: store i8 1, ptr addrspace(1)
; CHECK: store i8 2, ptr addrspace(1) addrspacecast (ptr inttoptr (i64 add
define amdgpu_kernel void @small(ptr addrspace(1) %out, i8 %lane) {
  %bytes = zext i8 %lane to i64
  %base = ptrtoint ptr addrspace(1) %out to i64
  %sum = add i64 %base, %bytes
  %p = inttoptr i64 %sum to ptr
  store i8 1, ptr %p
  store i8 2, ptr inttoptr (i64 add (i64 ptrtoint (ptr addrspace(1) @heap to i64), i64 8) to ptr)
  ret void
}

; CHECK-LABEL: @strayed(
; CHECK: store i8 1, ptr %p
define amdgpu_kernel void @strayed(ptr addrspace(1) %out, i64 %distance) {
  %elsewhere = getelementptr i8, ptr addrspace(1) %out, i64 %distance
  %base = ptrtoint ptr addrspace(1) %elsewhere to i64
  %sum = add i64 %base, 8
  %p = inttoptr i64 %sum to ptr
  store i8 1, ptr %p
  ret void
}

; CHECK-LABEL: @lds(
; CHECK: store i8 1, ptr %p
define void @lds(ptr addrspace(3) %out) {
  %base = ptrtoint ptr addrspace(3) %out to i64
  %sum = add i64 %base, 8
  %p = inttoptr i64 %sum to ptr
  store i8 1, ptr %p
  ret void
}

; The offset may be the distance to a global object, which can change.
; CHECK-LABEL: @constant(
; CHECK: load i8, ptr %p
define amdgpu_kernel void @constant(ptr addrspace(4) %table, i8 %distance) {
  %bytes = zext i8 %distance to i64
  %base = ptrtoint ptr addrspace(4) %table to i64
  %sum = add i64 %base, %bytes
  %p = inttoptr i64 %sum to ptr
  %v = load i8, ptr %p
  ret void
}
