; NVPTX selects every invariant load from global memory as ld.global.nc, and crashes if it is atomic.
; Before 20 it has no ordered load at all.
; REQUIRES: llvm-since-20
; RUN: %opt -O3 -mcpu=sm_80 %s | llc -mcpu=sm_80 | FileCheck %s
; CHECK: ld.acquire
target triple = "nvptx64-nvidia-cuda"
define internal i32 @get(ptr %p) noinline {
  %v = load atomic i32, ptr %p acquire, align 4, !invariant.load !{}
  ret i32 %v
}
define ptx_kernel void @k(ptr %in, ptr %out) {
  %v = call i32 @get(ptr %in)
  store i32 %v, ptr %out
  ret void
}
