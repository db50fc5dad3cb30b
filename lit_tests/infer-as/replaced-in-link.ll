; In the link @work's parameter becomes readonly and uncaptured, and MemCpyOpt passes the source of the copy in the place
; of the alloca. So before the link, @work may not take it to be on the stack.
; RUN: split-file %s %t && %opt -p 'lto-pre-link<O3>' -mcpu=gfx90a %t/a.ll -o %t/a.bc && %opt -p 'lto-pre-link<O3>' -mcpu=gfx90a %t/b.ll -o %t/b.bc
; RUN: llvm-link %t/a.bc %t/b.bc | %opt -p 'internalize,lto<O3>' -internalize-public-api-list=k -mcpu=gfx90a | llc -mcpu=gfx90a | FileCheck %s --implicit-check-not=buffer_load
; CHECK: s_endpgm
;--- a.ll
target triple = "amdgcn-amd-amdhsa"
declare i32 @peek(ptr)
define internal i32 @work(ptr noalias %p, i32 %i) noinline {
  %q = getelementptr inbounds i32, ptr %p, i32 %i
  %w = load i32, ptr %q
  %v = call i32 @peek(ptr %p)
  %s = add i32 %v, %w
  ret i32 %s
}
define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %i) {
  %src = load ptr, ptr addrspace(1) %out
  %a = alloca [16 x i32], addrspace(5)
  %f = addrspacecast ptr addrspace(5) %a to ptr
  call void @llvm.memcpy(ptr align 4 %f, ptr align 4 %src, i64 64, i1 false)
  %v = call i32 @work(ptr %f, i32 %i)
  store i32 %v, ptr addrspace(1) %out
  ret void
}
;--- b.ll
target triple = "amdgcn-amd-amdhsa"
define i32 @peek(ptr %p) noinline {
  %v = load i32, ptr %p
  ret i32 %v
}
