; Two private LDS variables hold the front and back buffer pointers, and only LDS addresses are ever stored in or swapped between them.
; RUN: %opt -passes=ferrule-infer-as %s -o %t.bc
; RUN: %python %root/campaigns/gpu_machine.py %s | tee %t.want | grep checksum
; RUN: %python %root/campaigns/gpu_machine.py %t.bc | diff %t.want -
; RUN: %opt -passes='print<ferrule-address-spaces>' -disable-output %t.bc 2>&1 | FileCheck %s
; CHECK: Accesses in
; CHECK-NOT: generic
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

@even = internal addrspace(3) global [256 x float] poison, align 4
@odd = internal addrspace(3) global [256 x float] poison, align 4
@front = internal addrspace(3) global ptr poison, align 8
@back = internal addrspace(3) global ptr poison, align 8

define amdgpu_kernel void @relax(ptr addrspace(1) %io, i32 %steps) #0 {
entry:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %gp = getelementptr inbounds float, ptr addrspace(1) %io, i32 %tid
  %v = load float, ptr addrspace(1) %gp, align 4
  %own = getelementptr inbounds float, ptr addrspace(3) @even, i32 %tid
  store float %v, ptr addrspace(3) %own, align 4
  store ptr addrspacecast (ptr addrspace(3) @even to ptr), ptr addrspace(3) @front, align 8
  store ptr addrspacecast (ptr addrspace(3) @odd to ptr), ptr addrspace(3) @back, align 8
  %mate = xor i32 %tid, 1
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %f = load ptr, ptr addrspace(3) @front, align 8
  %b = load ptr, ptr addrspace(3) @back, align 8
  %fp = getelementptr inbounds float, ptr %f, i32 %mate
  %x = load float, ptr %fp, align 4
  %y = fmul float %x, 0.5
  %bp = getelementptr inbounds float, ptr %b, i32 %tid
  store float %y, ptr %bp, align 4
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  store ptr %b, ptr addrspace(3) @front, align 8
  store ptr %f, ptr addrspace(3) @back, align 8
  %next = add nuw i32 %i, 1
  %more = icmp ult i32 %next, %steps
  br i1 %more, label %loop, label %done, !llvm.loop !0

done:
  store float %y, ptr addrspace(1) %gp, align 4
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}

declare i32 @llvm.amdgcn.workitem.id.x()
declare void @llvm.amdgcn.s.barrier()

attributes #0 = { nounwind "target-cpu"="gfx90a" }
