; NVPTX in llc 19 merges these two stores, and then forgets their space. The first must stay generic.
; RUN: %opt -mcpu=sm_80 -passes=ferrule-infer-as %s | llc -mcpu=sm_80 \
; RUN:   | FileCheck %s -check-prefix=%if llvm-since-20 %{NARROW%} %else %{APART%}
; APART-DAG: st.u16
; APART-DAG: st.shared.u16
; NARROW: st.shared
; NARROW-NOT: st.{{[bu]}}
target triple = "nvptx64-nvidia-cuda"
@tile = addrspace(3) global [64 x i32] poison, align 16

define internal void @deep(ptr %p, i64 %s, i64 %t, i64 %u, i64 %v, i64 %w, i64 %x) noinline {
  %a = getelementptr i32, ptr %p, i64 %s
  %b = getelementptr i32, ptr %a, i64 %t
  %c = getelementptr i32, ptr %b, i64 %u
  %d = getelementptr i32, ptr %c, i64 %v
  %e = getelementptr i32, ptr %d, i64 %w
  %f = getelementptr i32, ptr %e, i64 %x
  %g = getelementptr i8, ptr %f, i64 2
  store i16 1, ptr %f, align 4
  store i16 2, ptr %g
  ret void
}

define ptx_kernel void @k(i64 %s, i64 %t, i64 %u, i64 %v, i64 %w, i64 %x) {
  call void @deep(ptr addrspacecast (ptr addrspace(3) @tile to ptr), i64 %s, i64 %t, i64 %u, i64 %v, i64 %w, i64 %x)
  ret void
}
