; A function is copied for each set of spaces that it gains from, as far as the budget goes.
; RUN: %opt -passes=ferrule-infer-as -S %s | FileCheck %s
; RUN: %opt -passes=ferrule-infer-as -S < %s > %t && %opt -passes=ferrule-infer-as,ferrule-infer-as -S < %s | diff %t -
; RUN: %opt -passes='ferrule-infer-as<budget=2>,ferrule-infer-as<budget=2>' -pass-remarks-missed=ferrule -S %s 2>&1 \
; RUN:   | FileCheck %s -check-prefix=TIGHT
target triple = "nvptx64-nvidia-cuda"
@tile = addrspace(3) global [64 x i32] poison

; TIGHT: remark: {{.*}} 'set' is called with more address spaces than it can be copied for
; TIGHT: define internal void @set(ptr %p,
; TIGHT: define internal void @set.as.3_1(
; TIGHT-NOT: define

; CHECK: define internal void @set(ptr addrspace(1) %p, ptr %unused) #0
define internal void @set(ptr %p, ptr %unused) noinline {
  store i32 0, ptr %p
  ret void
}

; CHECK-LABEL: @kernel(
; CHECK: call void @set(
; CHECK: call void @set.as.3_1(ptr addrspace(3) @tile,
; CHECK: call void @set.as.5_1(
; CHECK: call void @set(
define ptx_kernel void @kernel(ptr %out) {
  %cell = alloca i32
  call void @set(ptr %out, ptr %out)
  call void @set(ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %out)
  call void @set(ptr %cell, ptr %out)
  call void @set(ptr %out, ptr %cell)
  ret void
}

; CHECK-DAG: define internal void @set.as.3_1(ptr addrspace(3) %p, ptr %unused) #0
; CHECK-DAG: define internal void @set.as.5_1(ptr addrspace(5) %p, ptr %unused) #0
; CHECK: attributes #0 = { noinline }
