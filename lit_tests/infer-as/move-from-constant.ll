; On AMDGPU, llc 19 does not expand a move from constant to global memory.
; RUN: %opt -mcpu=gfx90a -passes=ferrule-infer-as %s | llc -mcpu=gfx90a | FileCheck %s
; CHECK: global_store
target triple = "amdgcn-amd-amdhsa"

define internal void @move(ptr %to, ptr %from, i64 %n) noinline {
  call void @llvm.memmove.p0.p0.i64(ptr align 4 %to, ptr align 4 %from, i64 %n, i1 false)
  ret void
}

define amdgpu_kernel void @k(ptr addrspace(1) %a, ptr addrspace(4) %b, i64 %n) {
  %to = addrspacecast ptr addrspace(1) %a to ptr
  %from = addrspacecast ptr addrspace(4) %b to ptr
  call void @move(ptr %to, ptr %from, i64 %n)
  ret void
}
