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

; The result of an intrinsic that is not in the table may need all its bits.
; CHECK-LABEL: @high_half(
; CHECK: ashr
define i32 @high_half(i32 %x, i32 %y) {
  %v = call i32 @llvm.hexagon.A2.addh.h16.ll(i32 %x, i32 %y)
  %up = shl i32 %v, 16
  %down = ashr i32 %up, 16
  ret i32 %down
}

; Of these types, only the first holds the result, and only the first extension gives the result's type back.
; CHECK-LABEL: @through_a_shorter_type(
; CHECK: call void @use(i32 %v, i32 %from_byte, i64 %long)
define void @through_a_shorter_type(i32 %x) {
  %v = call i32 @llvm.hexagon.A2.sath(i32 %x)
  %half = trunc i32 %v to i16
  %byte = trunc i32 %v to i8
  %from_half = sext i16 %half to i32
  %from_byte = sext i8 %byte to i32
  %long = sext i16 %half to i64
  call void @use(i32 %from_half, i32 %from_byte, i64 %long)
  ret void
}
declare void @use(i32, i32, i64)
