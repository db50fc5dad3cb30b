; A result that is extended already is not extended again.
; RUN: %opt -mtriple=hexagon -passes=ferrule-hexagon-sext -S %s | FileCheck %s

; CHECK-LABEL: @with_its_users(
; CHECK-NEXT: %v = call
; CHECK-NEXT: ret i32 %v
define i32 @with_its_users(i32 %x, i32 %y) {
  %v = call i32 @llvm.hexagon.A2.addh.l16.sat.ll(i32 %x, i32 %y)
  %up = shl i32 %v, 16
  %down = ashr exact i32 %up, 16
  %fits = icmp eq i32 %down, %v
  %r = select i1 %fits, i32 %down, i32 0
  ret i32 %r
}

; CHECK-LABEL: @fewer_bits(
; CHECK: ashr
define i32 @fewer_bits(i32 %x) {
  %v = call i32 @llvm.hexagon.A2.satuh(i32 %x)
  %up = shl i32 %v, 16
  %down = ashr i32 %up, 16
  ret i32 %down
}

; CHECK-LABEL: @unequal_shifts(
; CHECK: ashr
define i32 @unequal_shifts(i32 %x) {
  %v = call i32 @llvm.hexagon.A2.sath(i32 %x)
  %up = shl i32 %v, 16
  %down = ashr i32 %up, 15
  ret i32 %down
}
