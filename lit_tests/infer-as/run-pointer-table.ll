; A stack array of three pointers to shared planes is indexed with run-time values.
; RUN: %opt -passes=ferrule-infer-as %s -o %t.bc
; RUN: %python %root/campaigns/gpu_machine.py %s | tee %t.want | grep checksum
; RUN: %python %root/campaigns/gpu_machine.py %t.bc | diff %t.want -
; RUN: %opt -passes='print<ferrule-address-spaces>' -disable-output %t.bc 2>&1 | FileCheck %s
; CHECK: Accesses in
; CHECK-NOT: generic
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

@red = internal addrspace(3) global [128 x float] undef, align 4
@green = internal addrspace(3) global [128 x float] undef, align 4
@blue = internal addrspace(3) global [128 x float] undef, align 4

define ptx_kernel void @swizzle_planes(ptr %pixels, i32 %to, i32 %from) #0 {
  %planes = alloca [3 x ptr], align 8
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  store ptr addrspacecast (ptr addrspace(3) @red to ptr), ptr %planes, align 8
  %p1 = getelementptr inbounds ptr, ptr %planes, i32 1
  store ptr addrspacecast (ptr addrspace(3) @green to ptr), ptr %p1, align 8
  %p2 = getelementptr inbounds ptr, ptr %planes, i32 2
  store ptr addrspacecast (ptr addrspace(3) @blue to ptr), ptr %p2, align 8
  %px = getelementptr inbounds float, ptr %pixels, i32 %tid
  %v = load float, ptr %px, align 4
  %ws = getelementptr inbounds ptr, ptr %planes, i32 %to
  %w = load ptr, ptr %ws, align 8
  %wp = getelementptr inbounds float, ptr %w, i32 %tid
  store float %v, ptr %wp, align 4
  call void @llvm.nvvm.barrier0()
  %rs = getelementptr inbounds ptr, ptr %planes, i32 %from
  %r = load ptr, ptr %rs, align 8
  %k = xor i32 %tid, 127
  %rp = getelementptr inbounds float, ptr %r, i32 %k
  %u = load float, ptr %rp, align 4
  store float %u, ptr %px, align 4
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare void @llvm.nvvm.barrier0()

attributes #0 = { nounwind "target-cpu"="sm_80" }
