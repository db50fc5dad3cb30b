; A cursor walks from a rounded base through LDS. Its flat bits are needed too, so it is cast in each turn.
; RUN: %opt -passes=ferrule-infer-as %s -o %t.bc
; RUN: %python %root/campaigns/gpu_machine.py %s | tee %t.want | grep checksum
; RUN: %python %root/campaigns/gpu_machine.py %t.bc | diff %t.want -
; RUN: %opt -passes='print<ferrule-address-spaces>' -disable-output %t.bc 2>&1 | FileCheck %s
; CHECK: Accesses in
; CHECK-NOT: generic
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

@pool = internal addrspace(3) global [512 x i8] poison, align 4

define amdgpu_kernel void @walk(ptr addrspace(1) %data) #0 {
entry:
  %up = and i64 add (i64 ptrtoint (ptr addrspacecast (ptr addrspace(3) @pool to ptr) to i64), i64 131), -128
  %tile = inttoptr i64 %up to ptr
  %end = getelementptr inbounds i32, ptr %tile, i64 8
  br label %loop
loop:
  %p = phi ptr [ %tile, %entry ], [ %next, %loop ]
  %address = ptrtoint ptr %p to i64
  %offset = sub i64 %address, %up
  %low = trunc i64 %offset to i32
  store i32 %low, ptr %p, align 4
  %next = getelementptr i8, ptr %p, i64 4
  %again = icmp ne ptr %next, %end
  br i1 %again, label %loop, label %exit
exit:
  %fifth = getelementptr inbounds i32, ptr %tile, i64 5
  %v = load i32, ptr %fifth, align 4
  store i32 %v, ptr addrspace(1) %data, align 4
  ret void
}

attributes #0 = { nounwind "target-cpu"="gfx90a" }
