; Before 21, NVPTX forgets the space of a vector access that it turns into one of a lane. The address must stay generic.
; RUN: %opt -mcpu=sm_80 -passes=ferrule-infer-as %s | llc -mcpu=sm_80 | FileCheck %s -check-prefix=%if llvm-since-21 %{NARROW%} %else %{GENERIC%}
; GENERIC-LABEL: .func {{.*}}get(
; GENERIC: ld.u64
; GENERIC-LABEL: .entry k(
; GENERIC: cvta.shared
; NARROW: ld.shared
; NARROW-NOT: cvta.shared
target triple = "nvptx64-nvidia-cuda"
@tile = addrspace(3) global <2 x i64> poison

define internal i64 @get(ptr %p, i32 %i) noinline {
  %both = load <2 x i64>, ptr %p
  %one = extractelement <2 x i64> %both, i32 %i
  ret i64 %one
}

define internal void @set(ptr %p, i32 %i) noinline {
  %old = load <2 x i64>, ptr %p
  %new = insertelement <2 x i64> %old, i64 7, i32 %i
  store <2 x i64> %new, ptr %p
  ret void
}

define ptx_kernel void @k(ptr %out, i32 %i) {
  call void @set(ptr addrspacecast (ptr addrspace(3) @tile to ptr), i32 %i)
  %v = call i64 @get(ptr addrspacecast (ptr addrspace(3) @tile to ptr), i32 %i)
  store i64 %v, ptr %out
  ret void
}
