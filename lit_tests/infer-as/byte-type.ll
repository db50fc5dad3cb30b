; A value of the byte type may carry a pointer, in or out of memory, and is not followed.
; REQUIRES: llvm-since-23
; RUN: %opt -passes=ferrule-ipsccp,ferrule-infer-as -S %s | FileCheck %s
; RUN: %opt -passes=ferrule-infer-as -S %s | FileCheck %s -check-prefixes=CHECK,ALONE
target triple = "amdgcn-amd-amdhsa"
@tile = internal addrspace(3) global [64 x i32] poison

; CHECK-LABEL: @copied_as_bytes(
; CHECK: store i8 0, ptr addrspace(3)
; CHECK: store i8 1, ptr %copy
; CHECK: store i8 2, ptr %cast
define void @copied_as_bytes(ptr addrspace(1) %buffer) "target-cpu"="gfx90a" {
  %from = alloca ptr, addrspace(5)
  %to = alloca ptr, addrspace(5)
  %global = addrspacecast ptr addrspace(1) %buffer to ptr
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr addrspace(5) %from
  store ptr %global, ptr addrspace(5) %to
  %bytes = load b64, ptr addrspace(5) %from
  store b64 %bytes, ptr addrspace(5) %to
  %original = load ptr, ptr addrspace(5) %from
  store i8 0, ptr %original
  %copy = load ptr, ptr addrspace(5) %to
  store i8 1, ptr %copy
  %cast = bitcast b64 %bytes to ptr
  store i8 2, ptr %cast
  ret void
}

; CHECK-LABEL: @constant_bytes(
; ALONE: store i8 0, ptr %either
define void @constant_bytes(i1 %choice) {
  %zero = bitcast b64 0 to ptr
  %either = select i1 %choice, ptr %zero, ptr addrspacecast (ptr addrspace(3) @tile to ptr)
  store i8 0, ptr %either
  ret void
}
