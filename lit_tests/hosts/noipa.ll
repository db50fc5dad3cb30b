; Nothing crosses a call of a noipa function, either way.
; REQUIRES: llvm-since-23
; RUN: %opt -passes=ferrule-ipsccp,ferrule-infer-as -S %s | FileCheck %s
target triple = "amdgcn-amd-amdhsa"

; CHECK: define internal i32 @callee(ptr %p, i32 %n)
; CHECK-NEXT: store i32 %n, ptr %p
define internal i32 @callee(ptr %p, i32 %n) noipa {
  store i32 %n, ptr %p
  ret i32 7
}

; CHECK: store i32 %result, ptr addrspace(1)
define amdgpu_kernel void @k(ptr %out) {
  %result = call i32 @callee(ptr %out, i32 3)
  store i32 %result, ptr %out
  ret void
}
