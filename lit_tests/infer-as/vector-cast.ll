; On AMDGPU, llc 19 cannot cast a vector of pointers to LDS.
; RUN: %opt -mcpu=gfx90a -passes=ferrule-infer-as %s | llc -mcpu=gfx90a | FileCheck %s -check-prefix=%if llvm-since-20 %{NARROW%} %else %{GENERIC%}
; GENERIC: flat_store
; NARROW: ds_write
target triple = "amdgcn-amd-amdhsa"

define internal void @set(<2 x ptr> %both, ptr addrspace(1) %out, i32 %i) noinline {
  %p = extractelement <2 x ptr> %both, i32 %i
  store i32 1, ptr %p
  store <2 x ptr> %both, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @k(ptr addrspace(3) %a, ptr addrspace(3) %b, ptr addrspace(1) %out, i32 %i) {
  %p = addrspacecast ptr addrspace(3) %a to ptr
  %q = addrspacecast ptr addrspace(3) %b to ptr
  %half = insertelement <2 x ptr> poison, ptr %p, i32 0
  %both = insertelement <2 x ptr> %half, ptr %q, i32 1
  call void @set(<2 x ptr> %both, ptr addrspace(1) %out, i32 %i)
  ret void
}
