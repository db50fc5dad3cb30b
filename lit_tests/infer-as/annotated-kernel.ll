; A kernel may be marked by !nvvm.annotations alone. Its arguments are global, and it is launched from outside.
; RUN: %opt -passes=ferrule-ipsccp,ferrule-infer-as -S %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @kernel(
; CHECK: store i8 0, ptr addrspace(1)
define internal void @kernel(ptr %out) {
  store i8 0, ptr %out
  ret void
}

; CHECK-LABEL: @helper(
; CHECK: store i8 1, ptr %out
define void @helper(ptr %out) {
  store i8 1, ptr %out
  ret void
}

!nvvm.annotations = !{!0, !1}
!0 = !{ptr @kernel, !"maxntidx", i32 64, !"kernel", i32 1}
!1 = !{ptr @helper, !"maxntidx", i32 1}
