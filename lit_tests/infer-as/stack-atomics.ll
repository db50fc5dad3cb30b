; PTX has no atomics on local memory, so the code generator must not be led to make one either.
; RUN: %opt -O3 -mcpu=sm_80 %s | llc -mcpu=sm_80 | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

; CHECK: .func
; CHECK: st.local
; CHECK-NOT: atom{{.*}}.local
; CHECK: atom.{{.*}}cas
; CHECK-NOT: .local
; CHECK: .entry kernel
define internal void @claim(ptr %p, i64 %i) noinline {
  %cell = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 4, ptr %cell
  call void @llvm.nvvm.membar.gl()
  cmpxchg ptr %cell, i32 4, i32 5 monotonic monotonic
  ret void
}

define ptx_kernel void @kernel(ptr %out, i64 %i) {
  %cells = alloca [4 x i32]
  call void @claim(ptr %cells, i64 %i)
  %v = load i32, ptr %cells
  store i32 %v, ptr %out
  ret void
}
