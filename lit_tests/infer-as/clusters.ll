; From sm_90 on, a generic address may name another block's shared memory. One that comes out of a global variable can.
; RUN: %opt -passes=ferrule-infer-as -mcpu=sm_89 -S %s | FileCheck %s -check-prefixes=CHECK,ALONE
; RUN: %opt -passes=ferrule-infer-as -mcpu=sm_90a -S %s | FileCheck %s -check-prefixes=CHECK,CLUSTER
; RUN: sed 's/^define void @newer()/& "target-cpu"="sm_90"/' %s | %opt -passes=ferrule-infer-as -mcpu=sm_89 -S \
; RUN:   | FileCheck %s -check-prefixes=CHECK,CLUSTER
target triple = "nvptx64-nvidia-cuda"
@tile = internal addrspace(3) global [64 x i32] poison
@mailbox = internal addrspace(1) global ptr null
@other_mailbox = internal addrspace(1) global ptr null
@slot = internal addrspace(3) global ptr poison

define void @first() {
  ret void
}

define void @newer() {
  ret void
}

; CHECK-LABEL: @k(
; ALONE: store i8 0, ptr addrspace(3)
; CLUSTER: store i8 0, ptr %theirs
; CHECK: store i8 1, ptr addrspace(3)
; ALONE: store i8 2, ptr addrspace(3)
; CLUSTER: store i8 2, ptr %either
define ptx_kernel void @k(i1 %choice) {
  %box = alloca ptr
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr addrspace(1) @mailbox
  %theirs = load ptr, ptr addrspace(1) @mailbox
  store i8 0, ptr %theirs
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr addrspace(3) @slot
  %ours = load ptr, ptr addrspace(3) @slot
  store i8 1, ptr %ours
  %place = select i1 %choice, ptr %box, ptr addrspacecast (ptr addrspace(1) @other_mailbox to ptr)
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %place
  %either = load ptr, ptr %place
  store i8 2, ptr %either
  ret void
}

define void @last() {
  ret void
}
