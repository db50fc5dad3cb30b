; A parameter takes the narrow type only if every use is a cast to that space, and no call forwards the signature.
; RUN: %opt -passes=ferrule-infer-as -S %s | FileCheck %s
target triple = "amdgcn-amd-amdhsa"
declare void @next(ptr)

; CHECK: define internal void @other_space(ptr %p)
define internal void @other_space(ptr %p) {
  %constant = addrspacecast ptr %p to ptr addrspace(4)
  load volatile i32, ptr addrspace(4) %constant
  ret void
}

; CHECK: define internal void @no_cast(ptr %p)
define internal void @no_cast(ptr %p) {
  load volatile ptr addrspace(1), ptr %p
  ret void
}

; CHECK: define internal void @forwards(ptr %p)
; CHECK: store i32 0, ptr addrspace(1)
define internal void @forwards(ptr %p) {
  store i32 0, ptr %p
  musttail call void @next(ptr null)
  ret void
}

define void @caller(ptr addrspace(1) %buffer) {
  %p = addrspacecast ptr addrspace(1) %buffer to ptr
  call void @other_space(ptr %p)
  call void @no_cast(ptr %p)
  call void @forwards(ptr %p)
  ret void
}
