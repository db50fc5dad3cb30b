; A kernel that is marked by an annotation can be called. Its caller may write the buffer.
; RUN: %opt -passes=ferrule-infer-as -S %s | FileCheck %s
; CHECK-NOT: !invariant.load
target triple = "nvptx64-nvidia-cuda"

define internal i32 @read(ptr addrspace(1) %p) {
  %v = load i32, ptr addrspace(1) %p
  ret i32 %v
}

define void @inner(ptr addrspace(1) noalias readonly %p) {
  call i32 @read(ptr addrspace(1) %p)
  ret void
}

define void @outer(ptr addrspace(1) %p) {
  store i32 1, ptr addrspace(1) %p
  call void @inner(ptr addrspace(1) %p)
  ret void
}

!nvvm.annotations = !{!0, !1}
!0 = !{ptr @inner, !"kernel", i32 1}
!1 = !{ptr @outer, !"kernel", i32 1}
