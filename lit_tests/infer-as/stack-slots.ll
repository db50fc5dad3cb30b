; NVPTX's last SROA would make the direct accesses to a slot generic again, if the slot cannot become a register.
; RUN: %opt -passes=ferrule-infer-as -mcpu=sm_80 -S %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: llc -mcpu=sm_80 %t.ll -o - | FileCheck %s --check-prefix=PTX --implicit-check-not='{{(ld|st)\.[bfu]32}}'
; PTX: st.local
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @written_through_a_choice(
; CHECK-COUNT-2: asm "", "=l,0"
define ptx_kernel void @written_through_a_choice(ptr %out, i1 %c, float %x) {
  %a = alloca float
  %b = alloca float
  store float 0.0, ptr %a
  store float 0.0, ptr %b
  %p = select i1 %c, ptr %a, ptr %b
  store float %x, ptr %p
  %r = load float, ptr %a
  store float %r, ptr %out
  ret void
}

; CHECK-NOT: asm
define ptx_kernel void @becomes_registers(ptr %out, i1 %c, float %x) {
  %a = alloca float
  %b = alloca float
  store float 0.0, ptr %a
  store float %x, ptr %b
  %p = select i1 %c, ptr %a, ptr %b
  %r = load float, ptr %p
  store float %r, ptr %out
  ret void
}

define ptx_kernel void @left_alone_by_sroa(ptr %out, i1 %c, float %x, i64 %i) {
  %a = alloca [4 x float]
  store float 0.0, ptr %a
  %indexed = getelementptr inbounds float, ptr %a, i64 %i
  %p = select i1 %c, ptr %a, ptr %indexed
  store float %x, ptr %p
  %r = load float, ptr %a
  store float %r, ptr %out
  ret void
}
