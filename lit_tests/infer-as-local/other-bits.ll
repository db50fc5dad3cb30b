; A compare or a mask stays flat where the narrow form would have other bits, or another order.
; RUN: sed %if llvm-since-20 %{ '' %} %else %{ 's/ samesign//' %} %s > %t.ll
; RUN: %opt -mtriple=nvptx64 -passes=ferrule-infer-as-local -S %t.ll | FileCheck %t.ll -check-prefixes=CHECK,PTX
; RUN: %opt -passes='ferrule-infer-as-local<flat=0>' -S %t.ll | FileCheck %t.ll -check-prefixes=CHECK,OTHER
@tile = addrspace(3) global [64 x i32] poison

; CHECK-LABEL: @with_null(
; CHECK: icmp eq ptr %p, null
define i1 @with_null(ptr addrspace(3) %a) {
  %p = addrspacecast ptr addrspace(3) %a to ptr
  %c = icmp eq ptr %p, null
  ret i1 %c
}

; The two forms may differ in their top bit, too.
; CHECK-LABEL: @order(
; PTX: icmp ult ptr addrspace(3)
; OTHER: icmp samesign ult ptr %p,
define i1 @order(i64 %i) {
  %p = getelementptr inbounds i8, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i64 %i
  %c = icmp samesign ult ptr %p, addrspacecast (ptr addrspace(3) @tile to ptr)
  ret i1 %c
}

; PTX's windows are aligned to 1,024 bytes.
; CHECK-LABEL: @masks(
; PTX: @llvm.ptrmask.p3.i64(ptr addrspace(3) %a, i64 -1024)
; CHECK: @llvm.ptrmask.p0.i64(ptr %p, i64 -2048)
; CHECK: @llvm.ptrmask.p0.i64(ptr %p, i64 4294967280)
define void @masks(ptr addrspace(3) %a) {
  %p = addrspacecast ptr addrspace(3) %a to ptr
  %fits = call ptr @llvm.ptrmask(ptr %p, i64 -1024)
  store i8 0, ptr %fits
  %coarse = call ptr @llvm.ptrmask(ptr %p, i64 -2048)
  store i8 0, ptr %coarse
  %high = call ptr @llvm.ptrmask(ptr %p, i64 4294967280)
  store i8 0, ptr %high
  ret void
}
