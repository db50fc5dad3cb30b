; Callers that cannot be seen or changed keep the original, and a function that may be replaced is left alone.
; RUN: %opt -passes=ferrule-infer-as -S %s | FileCheck %s
; RUN: %opt -passes=ferrule-infer-as -S < %s > %t && %opt -passes=ferrule-infer-as,ferrule-infer-as -S < %s | diff %t -
target triple = "nvptx64-nvidia-cuda"
$inline = comdat any
@pointer = addrspace(1) global ptr @address_taken

; CHECK-LABEL: define void @visible(ptr %p)
; CHECK: store i32 0, ptr %p
define void @visible(ptr %p) {
  store i32 0, ptr %p
  ret void
}

; CHECK-LABEL: @address_taken(ptr %p)
; CHECK: store i32 0, ptr %p
define internal void @address_taken(ptr %p) {
  store i32 0, ptr %p
  ret void
}

; CHECK-LABEL: @weak(ptr %p)
; CHECK: store i32 0, ptr %p
define weak void @weak(ptr %p) {
  store i32 0, ptr %p
  ret void
}

; CHECK-LABEL: @by_value(ptr byval(i32) %p)
; CHECK-NOT: addrspace(1)
; CHECK: store
define internal void @by_value(ptr byval(i32) %p) {
  store i32 0, ptr %p
  ret void
}

; CHECK-LABEL: @unoptimised(ptr %p)
; CHECK: store i32 0, ptr %p
define internal void @unoptimised(ptr %p) noinline optnone {
  store i32 0, ptr %p
  ret void
}

; CHECK-LABEL: @tail_called(ptr %p)
; CHECK: store i32 0, ptr %p
define internal void @tail_called(ptr %p) {
  store i32 0, ptr %p
  ret void
}

; CHECK-LABEL: @variadic(ptr %p, ...)
; CHECK: store i32 0, ptr addrspace(1)
define internal void @variadic(ptr %p, ...) {
  store i32 0, ptr %p
  ret void
}

; CHECK-LABEL: @single(ptr %p)
; CHECK: store i32 0, ptr %p
define void @single(ptr %p) {
  call void @barrier() noduplicate
  store i32 0, ptr %p
  ret void
}

; CHECK-LABEL: define internal void @inline(ptr addrspace(1) %p) {
; CHECK: store i32 0, ptr addrspace(1)
define linkonce_odr void @inline(ptr %p) comdat {
  store i32 0, ptr %p
  ret void
}

; CHECK-LABEL: @tail_calling(ptr %p)
; CHECK: store i32 0, ptr addrspace(1)
; CHECK: musttail call void @tail_called(ptr %p)
define internal void @tail_calling(ptr %p) {
  store i32 0, ptr %p
  musttail call void @tail_called(ptr %p)
  ret void
}

; CHECK-LABEL: @kernel(ptr %out)
; CHECK: call void @visible.as.1(
; CHECK: call void @address_taken.as.1(
; CHECK: call void @weak(ptr %out)
; CHECK: call void @single(ptr %out)
define ptx_kernel void @kernel(ptr %out) {
  call void @visible(ptr %out)
  call void @address_taken(ptr %out)
  call void @weak(ptr %out)
  call void @by_value(ptr byval(i32) %out)
  call void @unoptimised(ptr %out)
  call void @tail_calling(ptr %out)
  call void (ptr, ...) @variadic(ptr %out, ptr %out)
  call void @single(ptr %out)
  call void @inline(ptr %out)
  ret void
}

declare void @barrier()

; CHECK-DAG: define internal void @visible.as.1(ptr addrspace(1) %p)
; CHECK-DAG: define internal void @address_taken.as.1(ptr addrspace(1) %p)
