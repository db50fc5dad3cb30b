; Before 21, AMDGPU crashes on a uniform update of one byte of global memory.
; RUN: %opt -mcpu=gfx90a -passes=ferrule-infer-as %s | llc -mcpu=gfx90a | FileCheck %s -check-prefix=%if llvm-since-21 %{NARROW%} %else %{GENERIC%}
; GENERIC: flat_atomic
; NARROW: global_atomic
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, i8 %v) {
  %flat = addrspacecast ptr addrspace(1) %out to ptr
  %address = ptrtoint ptr %flat to i64
  %moved = xor i64 %address, 4
  %p = inttoptr i64 %moved to ptr
  %old = atomicrmw add ptr %p, i8 %v monotonic
  store i8 %old, ptr addrspace(1) %out
  ret void
}
