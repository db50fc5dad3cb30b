; A comparison is narrowed only where it gives the same answer.
; RUN: sed %if llvm-since-20 %{ '' %} %else %{ 's/ samesign//' %} %s > %t.ll
; RUN: %opt -mtriple=amdgcn-amd-amdhsa -passes=ferrule-infer-as-local -S %t.ll | FileCheck %t.ll -check-prefixes=CHECK,AMD
; RUN: %opt -mtriple=nvptx64 -passes=ferrule-infer-as-local -S %t.ll | FileCheck %t.ll -check-prefixes=CHECK,PTX
@tile = addrspace(3) global [64 x i8] poison

; CHECK-LABEL: @with_null(
; AMD: icmp eq ptr addrspace(3) %a, addrspacecast (ptr null to ptr addrspace(3))
; PTX: icmp eq ptr %f, null
define i1 @with_null(ptr addrspace(3) %a) {
  %f = addrspacecast ptr addrspace(3) %a to ptr
  %c = icmp eq ptr %f, null
  ret i1 %c
}

; CHECK-LABEL: @order_in_an_object(
; CHECK: icmp ult ptr addrspace(3) %p, @tile
define i1 @order_in_an_object(i64 %i) {
  %p = getelementptr inbounds i8, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i64 %i
  %c = icmp samesign ult ptr %p, addrspacecast (ptr addrspace(3) @tile to ptr)
  ret i1 %c
}

; On AMDGPU null is the least flat pointer, and the greatest in LDS.
; CHECK-LABEL: @order_of_maybe_null(
; AMD: icmp ult ptr %f, %g
; PTX: icmp ult ptr addrspace(3) %a, %b
define i1 @order_of_maybe_null(ptr addrspace(3) %a, ptr addrspace(3) %b) {
  %f = addrspacecast ptr addrspace(3) %a to ptr
  %g = addrspacecast ptr addrspace(3) %b to ptr
  %c = icmp ult ptr %f, %g
  ret i1 %c
}

; CHECK-LABEL: @maybe_outside(
; CHECK: icmp eq ptr %p,
define i1 @maybe_outside(i64 %i) {
  %p = getelementptr i8, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i64 %i
  %c = icmp eq ptr %p, addrspacecast (ptr addrspace(3) @tile to ptr)
  ret i1 %c
}

; The access may be narrowed, since null cannot be accessed. The test needs null's own bits.
; CHECK-LABEL: @access_unless_null(
; AMD: icmp ne ptr addrspace(3) %p, addrspacecast (ptr null to ptr addrspace(3))
; PTX: icmp ne ptr %p, null
; CHECK: store i8 0, ptr addrspace(3)
define void @access_unless_null(i1 %k) {
  %p = select i1 %k, ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr null
  %c = icmp ne ptr %p, null
  br i1 %c, label %use, label %exit
use:
  store i8 0, ptr %p
  br label %exit
exit:
  ret void
}
