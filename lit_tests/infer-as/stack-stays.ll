; llc 19 would move the array to LDS, though @get casts its pointer back to the stack.
; RUN: %opt -mcpu=gfx90a -passes=ferrule-infer-as %s | llc -mcpu=gfx90a | FileCheck %s -implicit-check-not=ds_write
; CHECK: buffer_load
; CHECK: buffer_store
target triple = "amdgcn-amd-amdhsa"

; The volatile load keeps the parameter flat.
define internal i32 @get(ptr nocapture %p, i32 %i) noinline {
  %g = getelementptr i32, ptr %p, i32 %i
  %v = load i32, ptr %g
  %w = load volatile i32, ptr %g
  %r = add i32 %v, %w
  ret i32 %r
}

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %i) {
  %a = alloca [4 x i32], align 4, addrspace(5)
  %e = getelementptr inbounds i32, ptr addrspace(5) %a, i32 %i
  store i32 7, ptr addrspace(5) %e
  %f = addrspacecast ptr addrspace(5) %a to ptr
  %v = call i32 @get(ptr %f, i32 %i)
  store i32 %v, ptr addrspace(1) %out
  ret void
}
