; AMDGPU's constant spaces take plain reads only, and what is read from them points to global memory.
; RUN: %opt -passes=ferrule-infer-as-local -S %s -o %t && FileCheck %s < %t
; llc 19 narrows the atomic load by itself, and then fails on it.
; RUN: %if llvm-since-20 %{ llc -mcpu=gfx90a %t -o /dev/null %}
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @table(
; CHECK: load atomic i32, ptr %f acquire
; CHECK: load ptr, ptr addrspace(4) %a
; CHECK: store i32 %v, ptr addrspace(1)
define void @table(ptr addrspace(4) %a) {
  %f = addrspacecast ptr addrspace(4) %a to ptr
  %v = load atomic i32, ptr %f acquire, align 4
  %p = load ptr, ptr %f
  store i32 %v, ptr %p
  ret void
}

; CHECK-LABEL: @short_addresses(
; CHECK: load i32, ptr addrspace(6) %a
; CHECK: @llvm.memmove.p3.p0.i32(
; CHECK: icmp eq ptr %f, null
define i1 @short_addresses(ptr addrspace(6) %a, ptr addrspace(3) %to) "amdgpu-32bit-address-high-bits"="0x1234" {
  %f = addrspacecast ptr addrspace(6) %a to ptr
  %n = load i32, ptr %f
  call void @llvm.memmove(ptr addrspace(3) %to, ptr %f, i32 %n, i1 false)
  %c = icmp eq ptr %f, null
  ret i1 %c
}
