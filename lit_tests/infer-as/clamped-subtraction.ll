; From gfx1030 to gfx115x, llc neither expands nor selects usub_sat on LDS.
; REQUIRES: llvm-since-20
; RUN: %opt -O2 -mcpu=gfx1100 %s | llc -mcpu=gfx1100 | FileCheck %s -check-prefix=GENERIC
; RUN: %opt -O2 -mcpu=gfx1200 %s | llc -mcpu=gfx1200 | FileCheck %s -check-prefix=NARROW
; GENERIC: flat_atomic_cmpswap
; NARROW: ds_sub_clamp
target triple = "amdgcn-amd-amdhsa"
@count = internal addrspace(3) global i32 poison

define internal i32 @take(ptr %p) noinline {
  %old = atomicrmw usub_sat ptr %p, i32 1 monotonic
  ret i32 %old
}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %global = addrspacecast ptr addrspace(1) %out to ptr
  %a = call i32 @take(ptr addrspacecast (ptr addrspace(3) @count to ptr))
  %b = call i32 @take(ptr %global)
  %sum = add i32 %a, %b
  store i32 %sum, ptr addrspace(1) %out
  ret void
}
