; Where only the call says byval, the parameter points to a copy of which nothing is known.
; RUN: %opt -passes=ferrule-infer-as -S %s | FileCheck %s
; CHECK: store i8 0, ptr %either
target triple = "nvptx64-nvidia-cuda"
@tile = internal addrspace(3) global [64 x i32] poison

define internal void @callee(ptr %box, i1 %choice) {
  %held = load ptr, ptr %box
  %either = select i1 %choice, ptr %held, ptr addrspacecast (ptr addrspace(3) @tile to ptr)
  store i8 0, ptr %either
  ret void
}

define ptx_kernel void @k(ptr %global, i1 %choice) {
  %box = alloca ptr
  store ptr %global, ptr %box
  call void @callee(ptr byval(ptr) %box, i1 %choice)
  ret void
}
