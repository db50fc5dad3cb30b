; On AMDGPU, llc 23 does not expand a move of 35 bytes that names LDS, also where it finds that space by itself.
; RUN: %opt -mcpu=gfx90a -passes=ferrule-infer-as %s | llc -mcpu=gfx90a | FileCheck %s -check-prefix=%if llvm-since-23 %{GENERIC%} %else %{NARROW%}
; GENERIC: flat_store
; NARROW: ds_write
target triple = "amdgcn-amd-amdhsa"

define internal void @move(ptr %to, ptr %from, i64 %n) noinline {
  call void @llvm.memmove.p0.p0.i64(ptr align 4 %to, ptr align 4 %from, i64 35, i1 false)
  ret void
}

define amdgpu_kernel void @k(ptr addrspace(3) %a, ptr addrspace(3) %b, ptr addrspace(1) %c, i64 %n) {
  %to = addrspacecast ptr addrspace(3) %a to ptr
  %from = addrspacecast ptr addrspace(3) %b to ptr
  call void @move(ptr %to, ptr %from, i64 %n)
  %global = addrspacecast ptr addrspace(1) %c to ptr
  call void @llvm.memmove.p0.p0.i64(ptr align 4 %global, ptr align 4 %from, i64 35, i1 false)
  call void @llvm.memmove.p0.p0.i64(ptr align 4 %to, ptr align 4 %global, i64 35, i1 false)
  ret void
}
