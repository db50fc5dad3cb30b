; These take a pointer's bits for a global address. Before 21, there is no load.to.lds.
; RUN: sed %if llvm-since-22 %{ -e '' %} %else %{ -e 's/i16 0, i64/i16 0, i32/' %} \
; RUN:   %if !llvm-since-21 %{ -e /load.to.lds/d %} %s > %t.ll
; RUN: %opt -passes=ferrule-infer-as -S %t.ll -mcpu=gfx1200 | FileCheck %t.ll
; RUN: %opt -passes=ferrule-infer-as -S %t.ll | FileCheck %t.ll
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @global_only(
; CHECK: @llvm.amdgcn.make.buffer.rsrc{{(.p8)?}}.p0(ptr %hidden
; CHECK: @llvm.amdgcn.load.to.lds.p0(ptr %hidden
; CHECK: @llvm.prefetch.p0(ptr %p,
define ptr addrspace(8) @global_only(ptr addrspace(3) %tile) {
  %p = addrspacecast ptr addrspace(3) %tile to ptr
  %r = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr %p, i16 0, i64 64, i32 0)
  call void @llvm.amdgcn.load.to.lds(ptr %p, ptr addrspace(3) %tile, i32 4, i32 0, i32 0)
  call void @llvm.prefetch(ptr %p, i32 0, i32 0, i32 1)
  ret ptr addrspace(8) %r
}
