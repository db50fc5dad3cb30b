; These take a pointer's bits for a global address. Before 21, the target takes neither of its own two in another space.
; REQUIRES: llvm-since-21
; RUN: sed %if llvm-since-22 %{ '' %} %else %{ 's/i16 0, i64/i16 0, i32/' %} %s > %t.ll
; RUN: %opt -passes=ferrule-infer-as -S %t.ll -mcpu=gfx1200 | FileCheck %s
; RUN: %opt -passes=ferrule-infer-as -S %t.ll | FileCheck %s
; RUN: %opt -passes=ferrule-infer-as-local -S %t.ll | FileCheck %s -check-prefix=GLOBAL
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @shared(
; CHECK: @llvm.amdgcn.make.buffer.rsrc.p8.p0(ptr %hidden
; CHECK: @llvm.amdgcn.load.to.lds.p0(ptr %hidden
define ptr addrspace(8) @shared(ptr addrspace(3) %tile) {
  %p = addrspacecast ptr addrspace(3) %tile to ptr
  %r = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr %p, i16 0, i64 64, i32 0)
  call void @llvm.amdgcn.load.to.lds(ptr %p, ptr addrspace(3) %tile, i32 4, i32 0, i32 0)
  ret ptr addrspace(8) %r
}

; GLOBAL-LABEL: @global(
; GLOBAL-NEXT: @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %a,
define ptr addrspace(8) @global(ptr addrspace(1) %a) {
  %p = addrspacecast ptr addrspace(1) %a to ptr
  %r = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr %p, i16 0, i64 64, i32 0)
  ret ptr addrspace(8) %r
}
