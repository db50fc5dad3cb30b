; Offsets, phis and selects move to the narrow space, and the flat chain goes.
; RUN: %opt -passes=ferrule-infer-as-local -S %s | FileCheck %s
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @loop(
; CHECK-NOT: addrspacecast
; CHECK: %p = phi ptr addrspace(3) [ %start, %entry ], [ %next, %loop ]
; CHECK-NEXT: store i32 0, ptr addrspace(3) %p
; CHECK-NEXT: %next = getelementptr inbounds i32, ptr addrspace(3) %p, i64 1
; CHECK-NEXT: icmp eq ptr addrspace(3) %next, %b
define void @loop(ptr addrspace(3) %a, ptr addrspace(3) %b, i1 %c) {
entry:
  %fa = addrspacecast ptr addrspace(3) %a to ptr
  %fb = addrspacecast ptr addrspace(3) %b to ptr
  %start = select i1 %c, ptr %fa, ptr poison
  br label %loop
loop:
  %p = phi ptr [ %start, %entry ], [ %next, %loop ]
  store i32 0, ptr %p
  %next = getelementptr inbounds i32, ptr %p, i64 1
  %done = icmp eq ptr %next, %fb
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; CHECK-LABEL: @second_space_on_the_back_edge(
; CHECK: store i32 0, ptr %p
define void @second_space_on_the_back_edge(ptr addrspace(3) %a, ptr addrspace(1) %b) {
entry:
  %fa = addrspacecast ptr addrspace(3) %a to ptr
  br label %loop
loop:
  %p = phi ptr [ %fa, %entry ], [ %fb, %loop ]
  store i32 0, ptr %p
  %fb = addrspacecast ptr addrspace(1) %b to ptr
  br label %loop
}

; CHECK-LABEL: @cast_back(
; CHECK-NEXT: %p = getelementptr inbounds i8, ptr addrspace(3) %a, i64 4
; CHECK-NEXT: ret ptr addrspace(3) %p
define ptr addrspace(3) @cast_back(ptr addrspace(3) %a) {
  %f = addrspacecast ptr addrspace(3) %a to ptr
  %p = getelementptr inbounds i8, ptr %f, i64 4
  %n = addrspacecast ptr %p to ptr addrspace(3)
  ret ptr addrspace(3) %n
}

; CHECK-LABEL: @cast_elsewhere(
; CHECK: addrspacecast ptr %f to ptr addrspace(1)
define ptr addrspace(1) @cast_elsewhere(ptr addrspace(3) %a) {
  %f = addrspacecast ptr addrspace(3) %a to ptr
  %n = addrspacecast ptr %f to ptr addrspace(1)
  ret ptr addrspace(1) %n
}

; CHECK-LABEL: @unreachable_cycles(
; CHECK: store i8 0, ptr %self
; CHECK: store i8 1, ptr addrspace(3) poison
define void @unreachable_cycles() {
  ret void
dead:
  %self = getelementptr inbounds i8, ptr %self, i64 1
  store i8 0, ptr %self
  %f = addrspacecast ptr addrspace(3) %n to ptr
  %n = addrspacecast ptr %f to ptr addrspace(3)
  store i8 1, ptr %f
  br label %dead
}
