; A pointer of a width that no machine type has is left alone.
; RUN: %opt -passes=ferrule-sink -S %s | FileCheck %s
; CHECK: ptrtoint
; CHECK-NEXT: br label
target datalayout = "e-p5:24:32"
target triple = "x86_64"

define i24 @f(ptr addrspace(5) %p) {
  %i = ptrtoint ptr addrspace(5) %p to i24
  br label %next
next:
  ret i24 %i
}
