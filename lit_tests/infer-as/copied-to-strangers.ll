; A copy takes a pointer to other threads just as a store does, also by way of a second copy.
; RUN: split-file %s %t
; RUN: %opt -passes=ferrule-infer-as -mcpu=sm_89 -S %t/cluster.ll | FileCheck %s -check-prefixes=CHECK,ALONE -DSPACE=3
; RUN: %opt -passes=ferrule-infer-as -mcpu=sm_90 -S %t/cluster.ll | FileCheck %s -check-prefixes=CHECK,SHARED -DSPACE=3
; RUN: %opt -passes=ferrule-infer-as -S %t/stack.ll | FileCheck %s -check-prefixes=CHECK,SHARED -DSPACE=5
; RUN: sed s/gfx1250/gfx1200/ %t/stack.ll | %opt -passes=ferrule-infer-as -S | FileCheck %s -check-prefixes=CHECK,ALONE -DSPACE=5

; CHECK: store i8 0, ptr addrspace([[SPACE]])
; ALONE: store i8 1, ptr addrspace([[SPACE]])
; SHARED: store i8 1, ptr %theirs

;--- cluster.ll
target triple = "nvptx64-nvidia-cuda"
@tile = internal addrspace(3) global [64 x i32] poison
@slots = internal addrspace(3) global [2 x ptr] poison
@mailbox = internal addrspace(1) global [2 x ptr] zeroinitializer

define ptx_kernel void @k() {
  %box = alloca [2 x ptr], align 8
  %second = getelementptr inbounds i8, ptr %box, i64 8
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %second
  call void @llvm.memcpy.p3.p0.i64(ptr addrspace(3) @slots, ptr %box, i64 16, i1 false)
  call void @llvm.memmove.p1.p3.i64(ptr addrspace(1) @mailbox, ptr addrspace(3) @slots, i64 16, i1 false)
  %ours = load ptr, ptr addrspace(3) getelementptr inbounds (i8, ptr addrspace(3) @slots, i64 8)
  store i8 0, ptr %ours
  %theirs = load ptr, ptr addrspace(1) getelementptr inbounds (i8, ptr addrspace(1) @mailbox, i64 8)
  store i8 1, ptr %theirs
  ret void
}

;--- stack.ll
target triple = "amdgcn-amd-amdhsa"
@mailbox = internal addrspace(3) global ptr poison

define amdgpu_kernel void @k() "target-cpu"="gfx1250" {
  %mine = alloca i32, addrspace(5)
  %box = alloca ptr, align 8, addrspace(5)
  %other_box = alloca ptr, align 8, addrspace(5)
  %flat = addrspacecast ptr addrspace(5) %mine to ptr
  store ptr %flat, ptr addrspace(5) %box
  call void @llvm.memcpy.p5.p5.i64(ptr addrspace(5) %other_box, ptr addrspace(5) %box, i64 8, i1 false)
  call void @llvm.memcpy.p3.p5.i64(ptr addrspace(3) @mailbox, ptr addrspace(5) %other_box, i64 8, i1 false)
  %ours = load ptr, ptr addrspace(5) %other_box
  store i8 0, ptr %ours
  %theirs = load ptr, ptr addrspace(3) @mailbox
  store i8 1, ptr %theirs
  ret void
}
