; With samesign, which is new in LLVM 20, a condition holds in both readings.
; REQUIRES: llvm-since-20
; RUN: %opt -passes=ferrule-sccp -S %s | FileCheck %s
declare void @use(i1)

; CHECK-LABEL: @same_sign(
; CHECK: @use(i1 true)
; CHECK: @use(i1 %t2)
define void @same_sign(i32 %x, i32 %y, ptr %p) {
  %c = icmp samesign ult i32 %x, 9
  br i1 %c, label %inside, label %after
inside:
  %t1 = icmp slt i32 %x, 20
  call void @use(i1 %t1)
  br label %after
after:
  %t2 = icmp slt i32 %x, 20
  call void @use(i1 %t2)
  ret void
}

; CHECK-LABEL: @on_the_right(
; CHECK: @use(i1 true)
define void @on_the_right(i32 %x) {
  %c = icmp samesign ult i32 9, %x
  call void @llvm.assume(i1 %c)
  %above = icmp sgt i32 %x, 9
  call void @use(i1 %above)
  ret void
}
