; A stack cursor holds a global source pointer and an LDS destination pointer, and a non-inlined helper uses and advances both.
; RUN: %opt -passes=ferrule-infer-as %s -o %t.bc
; RUN: %python %root/campaigns/gpu_machine.py %s | tee %t.want | grep checksum
; RUN: %python %root/campaigns/gpu_machine.py %t.bc | diff %t.want -
; RUN: %opt -passes='print<ferrule-address-spaces>' -disable-output %t.bc 2>&1 | FileCheck %s
; CHECK: Accesses in
; CHECK-NOT: generic
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

%cursor = type { ptr, ptr }
@window = internal addrspace(3) global [1024 x i32] poison, align 4

define internal void @step(ptr %c, i32 %stride) noinline #0 {
  %src = load ptr, ptr %c, align 8
  %dstp = getelementptr inbounds %cursor, ptr %c, i32 0, i32 1
  %dst = load ptr, ptr %dstp, align 8
  %v = load i32, ptr %src, align 4
  store i32 %v, ptr %dst, align 4
  %src2 = getelementptr inbounds i32, ptr %src, i32 %stride
  %dst2 = getelementptr inbounds i32, ptr %dst, i32 64
  store ptr %src2, ptr %c, align 8
  store ptr %dst2, ptr %dstp, align 8
  ret void
}

define amdgpu_kernel void @stream(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %stride) #0 {
  %slot = alloca %cursor, align 8, addrspace(5)
  %c = addrspacecast ptr addrspace(5) %slot to ptr
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %g = addrspacecast ptr addrspace(1) %in to ptr
  %src = getelementptr inbounds i32, ptr %g, i32 %tid
  %dst = getelementptr inbounds i32, ptr addrspacecast (ptr addrspace(3) @window to ptr), i32 %tid
  store ptr %src, ptr %c, align 8
  %dstp = getelementptr inbounds %cursor, ptr %c, i32 0, i32 1
  store ptr %dst, ptr %dstp, align 8
  call void @step(ptr %c, i32 %stride)
  call void @step(ptr %c, i32 1)
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %k = xor i32 %tid, 65
  %p = getelementptr inbounds i32, ptr addrspace(3) @window, i32 %k
  %v = load i32, ptr addrspace(3) %p, align 4
  %op = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %tid
  store i32 %v, ptr addrspace(1) %op, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare void @llvm.amdgcn.s.barrier()

attributes #0 = { nounwind "target-cpu"="gfx90a" }
