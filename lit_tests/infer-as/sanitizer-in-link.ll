; A link with a sanitized kernel moves this module's LDS too, so before a link nothing is cast to LDS.
; LLVM 20 crashes in such a link by itself.
; UNSUPPORTED: llvm-since-20 && !llvm-since-21
; RUN: split-file %s %t && %opt -p 'lto-pre-link<O3>' -mcpu=gfx90a -mattr=+xnack %t/a.ll -o %t/a.bc && %opt -p 'lto-pre-link<O3>' -mcpu=gfx90a -mattr=+xnack %t/b.ll -o %t/b.bc
; RUN: llvm-link %t/a.bc %t/b.bc | %opt -p 'internalize,lto<O3>' -internalize-public-api-list=k -mcpu=gfx90a | llc -mcpu=gfx90a -mattr=+xnack | FileCheck %s
; CHECK-LABEL: {{^}}fill:
; CHECK-NOT: ds_write
; CHECK: .Lfunc_end
;--- a.ll
target triple = "amdgcn-amd-amdhsa"
@tile = internal addrspace(3) global [64 x i32] poison
declare void @see(ptr)
define internal void @fill(ptr %p) noinline {
  store i32 1, ptr %p
  call void @see(ptr %p)
  ret void
}
define i32 @lib(i32 %i) noinline {
  %cell = getelementptr inbounds i32, ptr addrspace(3) @tile, i32 %i
  %flat = addrspacecast ptr addrspace(3) %cell to ptr
  call void @fill(ptr %flat)
  %v = load i32, ptr addrspace(3) @tile
  ret i32 %v
}
;--- b.ll
target triple = "amdgcn-amd-amdhsa"
declare i32 @lib(i32)
define void @see(ptr %p) noinline { 
  %v = load volatile i8, ptr %p
  ret void }
define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %i) sanitize_address {
  %v = call i32 @lib(i32 %i)
  store i32 %v, ptr addrspace(1) %out
  ret void
}
!llvm.module.flags = !{!0}
!0 = !{i32 4, !"nosanitize_address", i32 1}
