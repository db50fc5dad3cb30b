; Another module's definition may stand in for @identity, so only a copy of it says what is returned.
; RUN: %opt -passes=ferrule-infer-as -S %s | FileCheck %s
target triple = "amdgcn-amd-amdhsa"

define weak_odr ptr @identity(ptr %p) {
  store i32 0, ptr %p
  ret ptr %p
}

; CHECK-LABEL: @caller(
; CHECK: call ptr @identity.as.3(
; CHECK: load i32, ptr addrspace(3)
define i32 @caller(ptr addrspace(3) %a) {
  %f = addrspacecast ptr addrspace(3) %a to ptr
  %p = call ptr @identity(ptr %f)
  %v = load i32, ptr %p
  ret i32 %v
}
