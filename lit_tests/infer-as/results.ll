; A result has the space of what is returned, call by call and field by field, with no copy made.
; RUN: %opt -passes=ferrule-infer-as -S %s | FileCheck %s
; RUN: %opt -passes=ferrule-infer-as -S < %s > %t && %opt -passes=ferrule-infer-as,ferrule-infer-as -S < %s | diff %t -
target triple = "nvptx64-nvidia-cuda"
@tile = addrspace(3) global [64 x i32] poison

; CHECK-NOT: @advance.as
define ptr @advance(ptr %p) {
  %next = getelementptr inbounds i32, ptr %p, i64 1
  ret ptr %next
}

define internal { i32, [2 x ptr] } @swap({ ptr, ptr } %pair) {
  %a = extractvalue { ptr, ptr } %pair, 0
  %b = extractvalue { ptr, ptr } %pair, 1
  %half = insertvalue { i32, [2 x ptr] } zeroinitializer, ptr %a, 1, 1
  %whole = insertvalue { i32, [2 x ptr] } %half, ptr %b, 1, 0
  ret { i32, [2 x ptr] } %whole
}

define weak ptr @replaceable() {
  ret ptr addrspacecast (ptr addrspace(3) @tile to ptr)
}

; Either argument comes back, depending on the depth.
define internal ptr @rotate(ptr %a, ptr %b, i1 %stop) {
  br i1 %stop, label %out, label %again
again:
  %r = call ptr @rotate(ptr %b, ptr %a, i1 true)
  ret ptr %r
out:
  ret ptr %a
}

; CHECK-LABEL: @kernel(
; CHECK: store i32 0, ptr addrspace(3)
; CHECK: store i32 1, ptr addrspace(1)
; CHECK: store i32 2, ptr addrspace(1)
; CHECK: store i32 3, ptr addrspace(3)
; CHECK: store i32 4, ptr %unknown
; CHECK: store i32 5, ptr %either
; CHECK-NOT: define
define ptx_kernel void @kernel(ptr %out, i1 %c) {
  %shared = call ptr @advance(ptr addrspacecast (ptr addrspace(3) @tile to ptr))
  store i32 0, ptr %shared
  %global = call ptr @advance(ptr %out)
  store i32 1, ptr %global
  %pair = insertvalue { ptr, ptr } { ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr poison }, ptr %out, 1
  %swapped = call { i32, [2 x ptr] } @swap({ ptr, ptr } %pair)
  %array = extractvalue { i32, [2 x ptr] } %swapped, 1
  %first = extractvalue [2 x ptr] %array, 0
  store i32 2, ptr %first
  %second = extractvalue [2 x ptr] %array, 1
  store i32 3, ptr %second
  %unknown = call ptr @replaceable()
  store i32 4, ptr %unknown
  %either = call ptr @rotate(ptr %shared, ptr %out, i1 %c)
  store i32 5, ptr %either
  ret void
}
