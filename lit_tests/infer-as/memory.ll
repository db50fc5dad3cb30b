; A pointer keeps its space in an object that nothing unseen can reach, field by field.
; RUN: %opt -mcpu=sm_80 -passes=ferrule-infer-as -S %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"
@tile = internal addrspace(3) global [64 x i32] poison
@constant = internal addrspace(1) constant [2 x ptr] [ptr null, ptr addrspacecast (ptr addrspace(3) @tile to ptr)]
@host = internal addrspace(1) externally_initialized global [2 x ptr] zeroinitializer
declare void @unknown(ptr)

define internal void @clear_first(ptr %object) {
  store i64 7, ptr %object
  ret void
}

; CHECK-LABEL: @other_field(
; CHECK: store i16 1, ptr addrspace(3)
define ptx_kernel void @other_field(ptr %out, i64 %i) {
  %object = alloca [4 x ptr]
  %second = getelementptr inbounds ptr, ptr %object, i64 1
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %second
  store ptr %out, ptr %object
  %p = load ptr, ptr %second
  store i16 1, ptr %p
  ret void
}

; CHECK-LABEL: @helper(
; CHECK: store i16 1, ptr addrspace(3)
define ptx_kernel void @helper(ptr %out, i64 %i) {
  %object = alloca [4 x ptr]
  %second = getelementptr inbounds ptr, ptr %object, i64 1
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %second
  call void @clear_first(ptr %object)
  %p = load ptr, ptr %second
  store i16 1, ptr %p
  ret void
}

; CHECK-LABEL: @zeroed(
; CHECK: store i16 1, ptr addrspace(3)
define ptx_kernel void @zeroed(ptr %out, i64 %i) {
  %object = alloca [4 x ptr]
  %second = getelementptr inbounds ptr, ptr %object, i64 1
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %second
  call void @llvm.memset(ptr %object, i8 0, i64 32, i1 false)
  %p = load ptr, ptr %second
  store i16 1, ptr %p
  ret void
}

; CHECK-LABEL: @copied(
; CHECK: store i16 1, ptr addrspace(3)
define ptx_kernel void @copied(ptr %out, i64 %i) {
  %object = alloca [4 x ptr]
  %second = getelementptr inbounds ptr, ptr %object, i64 1
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %second
  call void @llvm.memcpy(ptr %object, ptr addrspace(1) @constant, i64 16, i1 false)
  %p = load ptr, ptr %second
  store i16 1, ptr %p
  ret void
}

; CHECK-LABEL: @bounded_index(
; CHECK: store i16 1, ptr addrspace(3)
define ptx_kernel void @bounded_index(ptr %out, i64 %i) {
  %object = alloca [4 x ptr]
  %second = getelementptr inbounds ptr, ptr %object, i64 1
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %second
  %low = and i64 %i, 1
  %skip = add i64 %low, 2
  %other = getelementptr inbounds i64, ptr %object, i64 %skip
  store i64 %i, ptr %other
  %p = load ptr, ptr %second
  store i16 1, ptr %p
  ret void
}

; CHECK-LABEL: @unbounded_index(
; CHECK: store i16 1, ptr %p
define ptx_kernel void @unbounded_index(ptr %out, i64 %i) {
  %object = alloca [4 x ptr]
  %second = getelementptr inbounds ptr, ptr %object, i64 1
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %second
  %other = getelementptr inbounds i64, ptr %object, i64 %i
  store i64 %i, ptr %other
  %p = load ptr, ptr %second
  store i16 1, ptr %p
  ret void
}

; CHECK-LABEL: @unknown_call(
; CHECK: store i16 1, ptr %p
define ptx_kernel void @unknown_call(ptr %out, i64 %i) {
  %object = alloca [4 x ptr]
  %second = getelementptr inbounds ptr, ptr %object, i64 1
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %second
  call void @unknown(ptr %object)
  %p = load ptr, ptr %second
  store i16 1, ptr %p
  ret void
}

; CHECK-LABEL: @published(
; CHECK: store i16 1, ptr %p
define ptx_kernel void @published(ptr %out, i64 %i) {
  %object = alloca [4 x ptr]
  %second = getelementptr inbounds ptr, ptr %object, i64 1
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %second
  store ptr %object, ptr %out
  %p = load ptr, ptr %second
  store i16 1, ptr %p
  ret void
}

; CHECK-LABEL: @half_overwritten(
; CHECK: store i16 1, ptr %p
define ptx_kernel void @half_overwritten(ptr %out, i64 %i) {
  %object = alloca [4 x ptr]
  %second = getelementptr inbounds ptr, ptr %object, i64 1
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %second
  %half = getelementptr i8, ptr %object, i64 12
  store i32 0, ptr %half
  %p = load ptr, ptr %second
  store i16 1, ptr %p
  ret void
}

; CHECK-LABEL: @filled(
; CHECK: store i16 1, ptr %p
define ptx_kernel void @filled(ptr %out, i64 %i) {
  %object = alloca [4 x ptr]
  %second = getelementptr inbounds ptr, ptr %object, i64 1
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %second
  call void @llvm.memset(ptr %object, i8 1, i64 32, i1 false)
  %p = load ptr, ptr %second
  store i16 1, ptr %p
  ret void
}

; CHECK-LABEL: @copied_from_the_host(
; CHECK: store i16 1, ptr %p
define ptx_kernel void @copied_from_the_host(ptr %out, i64 %i) {
  %object = alloca [4 x ptr]
  %second = getelementptr inbounds ptr, ptr %object, i64 1
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %second
  call void @llvm.memcpy(ptr %object, ptr addrspace(1) @host, i64 16, i1 false)
  %p = load ptr, ptr %second
  store i16 1, ptr %p
  ret void
}

; CHECK-LABEL: @copied_askew(
; CHECK: store i16 1, ptr %p
define ptx_kernel void @copied_askew(ptr %out, i64 %i) {
  %object = alloca [4 x ptr]
  %second = getelementptr inbounds ptr, ptr %object, i64 1
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %second
  %askew = getelementptr i8, ptr %object, i64 4
  call void @llvm.memcpy(ptr %askew, ptr addrspace(1) @constant, i64 16, i1 false)
  %p = load ptr, ptr %second
  store i16 1, ptr %p
  ret void
}

; CHECK-LABEL: @container_escapes(
; CHECK: store i16 1, ptr %p
define ptx_kernel void @container_escapes(ptr %out, i64 %i) {
  %object = alloca [4 x ptr]
  %second = getelementptr inbounds ptr, ptr %object, i64 1
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %second
  %box = alloca ptr
  store ptr %object, ptr %box
  call void @unknown(ptr %box)
  %p = load ptr, ptr %second
  store i16 1, ptr %p
  ret void
}

; CHECK-LABEL: @read_as_a_number(
; CHECK: store i16 1, ptr %p
define ptx_kernel void @read_as_a_number(ptr %out, i64 %i) {
  %object = alloca [4 x ptr]
  %second = getelementptr inbounds ptr, ptr %object, i64 1
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %second
  %box = alloca ptr
  store ptr %object, ptr %box
  %bits = load i64, ptr %box
  store i64 %bits, ptr %out
  %p = load ptr, ptr %second
  store i16 1, ptr %p
  ret void
}

; CHECK-LABEL: @pointer_to_it_is_patched(
; CHECK: store i16 1, ptr %p
define ptx_kernel void @pointer_to_it_is_patched(ptr %out) {
  %object = alloca [4 x ptr], align 256
  %box = alloca ptr
  %second = getelementptr inbounds ptr, ptr %object, i64 1
  store ptr %out, ptr %second
  store ptr %object, ptr %box
  store i8 8, ptr %box
  %patched = load ptr, ptr %box
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %patched
  %p = load ptr, ptr %second
  store i16 1, ptr %p
  ret void
}

; CHECK-LABEL: @no_fixed_size(
; CHECK: load [2 x [2 x <vscale x 2 x i32>]], ptr addrspace(1)
define ptx_kernel void @no_fixed_size(ptr %out) {
  %v = load [2 x [2 x <vscale x 2 x i32>]], ptr %out
  ret void
}
