; Addresses inside a 1024-aligned LDS tile are swizzled by an integer xor of bits 4 to 6, which cannot leave the tile.
; RUN: %opt -passes=ferrule-infer-as %s -o %t.bc
; RUN: %python %root/campaigns/gpu_machine.py %s | tee %t.want | grep checksum
; RUN: %python %root/campaigns/gpu_machine.py %t.bc | diff %t.want -
; RUN: %opt -passes='print<ferrule-address-spaces>' -disable-output %t.bc 2>&1 | FileCheck %s
; CHECK: Accesses in
; CHECK-NOT: generic
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

@tile = internal addrspace(3) global [1024 x i8] poison, align 1024

define amdgpu_kernel void @bank_swizzle(ptr addrspace(1) %data, i32 %phase) #0 {
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %lane = and i32 %tid, 255
  %gp = getelementptr inbounds i32, ptr addrspace(1) %data, i32 %tid
  %v = load i32, ptr addrspace(1) %gp, align 4
  %p = getelementptr inbounds i32, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i32 %lane
  %addr = ptrtoint ptr %p to i64
  %hi = lshr i64 %addr, 3
  %bits = and i64 %hi, 112
  %w = xor i64 %addr, %bits
  %wp = inttoptr i64 %w to ptr
  store i32 %v, ptr %wp, align 4
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %ph = zext i32 %phase to i64
  %phbits = and i64 %ph, 112
  %r = xor i64 %addr, %phbits
  %rp = inttoptr i64 %r to ptr
  %u = load i32, ptr %rp, align 4
  store i32 %u, ptr addrspace(1) %gp, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare void @llvm.amdgcn.s.barrier()

attributes #0 = { nounwind "target-cpu"="gfx90a" }
