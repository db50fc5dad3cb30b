; The flat space is the target's, or the one that the user names.
; Before 21, the SPIR-V target has no flat space.
; RUN: %if llvm-since-21 %{ %opt -mtriple=spirv64 -passes=ferrule-infer-as-local -S %s | FileCheck %s %}
; RUN: %opt -mtriple=x86_64 -passes='ferrule-infer-as-local<flat=4>' -S %s | FileCheck %s
; RUN: %opt -mtriple=x86_64 -passes=ferrule-infer-as-local -S %s | FileCheck %s -check-prefix=NONE

; CHECK: store i8 0, ptr addrspace(1) %a
; NONE: store i8 0, ptr addrspace(4) %f
define void @f(ptr addrspace(1) %a) {
  %f = addrspacecast ptr addrspace(1) %a to ptr addrspace(4)
  store i8 0, ptr addrspace(4) %f
  ret void
}
