; The pointers in a kernel's struct argument are global wherever they are copied, in any launch, until they are overwritten.
; RUN: %opt -passes=ferrule-infer-as -mtriple=nvptx64-nvidia-cuda -mcpu=sm_80 -S %s | %python %S/Inputs/expect_spaces.py
; RUN: %opt -passes=ferrule-infer-as -mtriple=nvptx64-nvidia-nvcl -S %s | FileCheck %s
; CHECK-NOT: store i16 1, ptr addrspace
@tile = internal addrspace(3) global [64 x i32] poison
@staged = internal addrspace(3) global [4 x ptr] poison
declare void @unknown(ptr)

define internal void @by_reference(ptr %table, i64 %i) {
  %slot = getelementptr inbounds ptr, ptr %table, i64 %i
  %p = load ptr, ptr %slot
  store i16 1, ptr %p
  ret void
}

define ptx_kernel void @copied(ptr byval([4 x ptr]) align 8 %argument, { i32, ptr } %value, i64 %i) {
  call void @unknown(ptr null)
  call void @by_reference(ptr %argument, i64 %i)
  call void @llvm.memcpy.p3.p0.i64(ptr addrspace(3) @staged, ptr %argument, i64 32, i1 false)
  %p = load ptr, ptr addrspace(3) @staged
  store i16 1, ptr %p
  %bits = load i64, ptr %argument
  %q = inttoptr i64 %bits to ptr
  store i16 1, ptr %q
  %r = extractvalue { i32, ptr } %value, 1
  store i16 1, ptr %r
  ret void
}

define ptx_kernel void @overwritten(ptr byval([4 x ptr]) align 8 %argument) {
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %argument
  %p = load ptr, ptr %argument
  store i16 0, ptr %p
  %second = getelementptr inbounds i8, ptr %argument, i64 8
  %q = load ptr, ptr %second
  store i16 1, ptr %q
  ret void
}

define ptx_kernel void @escaping(ptr byval([4 x ptr]) align 8 %argument) {
  call void @unknown(ptr %argument)
  %p = load ptr, ptr %argument
  store i16 0, ptr %p
  ret void
}

define void @no_kernel(ptr byval([4 x ptr]) align 8 %argument, { i32, ptr } %value) {
  %p = load ptr, ptr %argument
  store i16 0, ptr %p
  %q = extractvalue { i32, ptr } %value, 1
  store i16 0, ptr %q
  ret void
}
