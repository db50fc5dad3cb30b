; A table of LDS pointers has one entry, chosen at run time, replaced by a global pointer, so a looked-up entry may be either.
; RUN: %opt -passes=ferrule-infer-as %s -o %t.bc
; RUN: %python %root/campaigns/gpu_machine.py %s | tee %t.want | grep checksum
; RUN: %python %root/campaigns/gpu_machine.py %t.bc | diff %t.want -
; RUN: %opt -passes='print<ferrule-address-spaces>' -disable-output %t.bc 2>&1 | FileCheck %s
; CHECK: several spaces: 2
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

@cache = internal addrspace(3) global [1024 x i32] poison, align 4

define amdgpu_kernel void @spill_one(ptr addrspace(1) %backing, i32 %victim, i32 %want) #0 {
  %pages = alloca [4 x ptr], align 8, addrspace(5)
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  store ptr addrspacecast (ptr addrspace(3) @cache to ptr), ptr addrspace(5) %pages, align 8
  %s1 = getelementptr inbounds ptr, ptr addrspace(5) %pages, i32 1
  store ptr getelementptr inbounds (i32, ptr addrspacecast (ptr addrspace(3) @cache to ptr), i64 256), ptr addrspace(5) %s1, align 8
  %s2 = getelementptr inbounds ptr, ptr addrspace(5) %pages, i32 2
  store ptr getelementptr inbounds (i32, ptr addrspacecast (ptr addrspace(3) @cache to ptr), i64 512), ptr addrspace(5) %s2, align 8
  %s3 = getelementptr inbounds ptr, ptr addrspace(5) %pages, i32 3
  store ptr getelementptr inbounds (i32, ptr addrspacecast (ptr addrspace(3) @cache to ptr), i64 768), ptr addrspace(5) %s3, align 8
  %g = addrspacecast ptr addrspace(1) %backing to ptr
  %vs = getelementptr inbounds ptr, ptr addrspace(5) %pages, i32 %victim
  store ptr %g, ptr addrspace(5) %vs, align 8
  %ws = getelementptr inbounds ptr, ptr addrspace(5) %pages, i32 %want
  %page = load ptr, ptr addrspace(5) %ws, align 8
  %p = getelementptr inbounds i32, ptr %page, i32 %tid
  store i32 %tid, ptr %p, align 4
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %v = load i32, ptr %page, align 4
  store i32 %v, ptr addrspace(1) %backing, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare void @llvm.amdgcn.s.barrier()

attributes #0 = { nounwind "target-cpu"="gfx90a" }
