; With short pointers, llc cannot cast a vector of pointers to the shared space on sm_100.
; RUN: %opt -O3 -mcpu=sm_100 -nvptx-short-ptr %s | llc -mcpu=sm_100 -nvptx-short-ptr | FileCheck %s
; CHECK: .entry k(
target datalayout = "e-p3:32:32-p4:32:32-p5:32:32-p6:32:32-p7:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"
@s = internal addrspace(3) global [64 x i32] undef, align 16
declare void @use(<2 x ptr>)
define internal void @f(<2 x ptr> %v, i32 %i) noinline {
  %e = extractelement <2 x ptr> %v, i32 %i
  store i32 1, ptr %e
  call void @use(<2 x ptr> %v)
  ret void
}
define ptx_kernel void @k(<2 x i32> %x, i32 %i) {
  %v = getelementptr inbounds i32, ptr addrspacecast (ptr addrspace(3) @s to ptr), <2 x i32> %x
  call void @f(<2 x ptr> %v, i32 %i)
  ret void
}
