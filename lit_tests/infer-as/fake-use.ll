; A use that only keeps a parameter alive takes its narrow form too.
; REQUIRES: llvm-since-20
; RUN: %opt -passes=ferrule-infer-as -S %s | FileCheck %s
target triple = "amdgcn-amd-amdhsa"

; CHECK: define internal void @kept_alive(ptr addrspace(1) %p)
; CHECK: @llvm.fake.use(i32 0, ptr addrspace(1) %p)
define internal void @kept_alive(ptr %p) {
  store i32 0, ptr %p
  call void (...) @llvm.fake.use(i32 0, ptr %p)
  ret void
}

define void @caller(ptr addrspace(1) %buffer) {
  %p = addrspacecast ptr addrspace(1) %buffer to ptr
  call void @kept_alive(ptr %p)
  ret void
}
