; AddressSanitizer on one function moves all of AMDGPU's LDS, and the plugin may run before its pass or after.
; RUN: %opt -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -passes=ferrule-infer-as -S %s | FileCheck %s -check-prefixes=CHECK,MOVED
; RUN: sed 's/) sanitize_address/)/' %s > %t.plain.ll
; RUN: %opt -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -passes=ferrule-infer-as -S %t.plain.ll | FileCheck %s -check-prefixes=CHECK,PLAIN
; RUN: sed 's/"flag"/"nosanitize_address"/' %t.plain.ll | %opt -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -passes=ferrule-infer-as-local -S \
; RUN:   | FileCheck %s -check-prefixes=CHECK,MOVED

define void @checked() sanitize_address {
  ret void
}

; CHECK-LABEL: @unchecked(
; MOVED: store i8 0, ptr %p
; MOVED: %answer = call i1 @llvm.amdgcn.is.shared(ptr %p)
; MOVED: store i8 1, ptr %unknown
; PLAIN: store i8 0, ptr addrspace(3)
; PLAIN: store i8 1, ptr addrspace(3)
; CHECK: store i8 2, ptr addrspace(5)
define i1 @unchecked(ptr addrspace(3) %tile, ptr addrspace(5) %cell, ptr %unknown) {
  %p = addrspacecast ptr addrspace(3) %tile to ptr
  store i8 0, ptr %p
  %answer = call i1 @llvm.amdgcn.is.shared(ptr %p)
  %is_shared = call i1 @llvm.amdgcn.is.shared(ptr %unknown)
  call void @llvm.assume(i1 %is_shared)
  store i8 1, ptr %unknown
  %q = addrspacecast ptr addrspace(5) %cell to ptr
  store i8 2, ptr %q
  ret i1 %answer
}

!llvm.module.flags = !{!0}
!0 = !{i32 4, !"flag", i32 1}
