; Assembly that only accesses an address does not let it out, and AMDGPU's printf keeps nothing for the launch.
; RUN: %opt -passes=ferrule-infer-as -mtriple=nvptx64-nvidia-cuda -S %s | %python %S/Inputs/expect_spaces.py
; With macros, no text is what it seems.
; RUN: sed 's/^;macros://' %s | %opt -passes=ferrule-infer-as -mtriple=nvptx64-nvidia-cuda -S | FileCheck %s
; CHECK-LABEL: @accessed(
; CHECK: store i16 1, ptr %
;macros:module asm "// anything"
@tile = internal addrspace(3) global [64 x i32] poison
@buffer = addrspace(1) global i64 0

define ptx_kernel void @accessed(ptr %g) {
  %s = addrspacecast ptr addrspace(3) @tile to ptr
  %v = call i32 asm sideeffect "ld.u32 $0, [$1];", "=r,l"(ptr %s)
  store i32 %v, ptr %g
  call void asm sideeffect "cp.async.ca.shared.global [$0], [$1], 4;", "r,l"(i32 ptrtoint (ptr addrspace(3) @tile to i32), ptr %g)
  %p = load ptr, ptr %g
  store i16 1, ptr %p
  ret void
}

; Cooperative groups find their scratch memory so.
define ptx_kernel void @made_and_kept_in(ptr %g) {
  %bits = call i64 asm "cvta.shared.u64 $0, 1024;", "=l"() memory(none)
  %scratch = inttoptr i64 %bits to ptr
  store i16 0, ptr %scratch
  %p = load ptr, ptr %g
  store i16 1, ptr %p
  ret void
}

define ptx_kernel void @made_and_stored(ptr %g) {
  call void asm sideeffect "{ .reg .u64 t; cvta.local.u64 t, 0; st.u64 [$0], t; }", "l"(ptr %g)
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @calls(ptr %g) {
  call void asm sideeffect "call.uni post, ();", ""()
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @prints(ptr %g) {
  call void @__ockl_printf_append_args(i64 ptrtoint (ptr addrspacecast (ptr addrspace(3) @tile to ptr) to i64))
  %p = load ptr, ptr %g
  store i16 1, ptr %p
  ret void
}

define internal void @__ockl_printf_append_args(i64 %value) {
  store i64 %value, ptr addrspace(1) @buffer
  ret void
}

define ptx_kernel void @asserts(ptr %g) {
  call void @__assert_fail()
  %p = load ptr, ptr %g
  store i16 1, ptr %p
  ret void
}

define internal void @__assert_fail() {
  %message = alloca [8 x i8]
  store ptr %message, ptr addrspace(1) @buffer
  ret void
}
