; A right shift joins the users that take a field from it, where one instruction does both.
; RUN: %opt -mtriple=aarch64 -passes='ferrule-sink' -S %s | FileCheck %s -check-prefix=CHECK
; RUN: %opt -mtriple=aarch64 -passes='ferrule-sink<no-shifts>' -S %s | FileCheck %s -check-prefix=OFF
; RUN: %opt -mtriple=x86_64 -passes='ferrule-sink' -S %s | FileCheck %s -check-prefix=OFF

; CHECK-LABEL: @masked(
; CHECK: exit:
; CHECK-NEXT: %s = lshr exact
; OFF-LABEL: @masked(
; OFF-NEXT: lshr
define i64 @masked(i64 %x) {
  %s = lshr exact i64 %x, 9
  br label %exit
exit:
  %f = and i64 %s, 255
  ret i64 %f
}

; CHECK-LABEL: @illegal_truncation(
; CHECK: exit:
; CHECK-NEXT: %s = ashr
; CHECK-NEXT: %t = trunc
define i1 @illegal_truncation(i64 %x, i16 %y) {
  %s = ashr i64 %x, 9
  %t = trunc i64 %s to i16
  br label %exit
exit:
  %c = icmp eq i16 %t, %y
  ret i1 %c
}

; CHECK-LABEL: @no_field(
; CHECK-NEXT: lshr
; CHECK-NEXT: lshr
define i64 @no_field(i64 %x, i64 %n) {
  %s = lshr i64 %x, 9
  %variable = lshr i64 %x, %n
  br label %exit
exit:
  %holes = and i64 %s, 5
  %low = and i64 %variable, 255
  %r = add i64 %holes, %low
  ret i64 %r
}

; What is truncated need not be an instruction.
; CHECK-LABEL: @no_shift(
; CHECK-NEXT: %t = trunc
define i1 @no_shift(i64 %x, i16 %y) {
  %t = trunc i64 %x to i16
  br label %exit
exit:
  %c = icmp eq i16 %t, %y
  ret i1 %c
}
