; A flag that does not hold turns a value into poison. Each is added at its limit, and not one step beyond.
; RUN: %opt -passes=ferrule-sccp -S %s | FileCheck %s

; CHECK-LABEL: @wrapping(
; CHECK-NEXT: add nuw nsw i8 %x, 27
; CHECK-NEXT: add nuw i8 %x, 28
; CHECK-NEXT: add nsw i8 %x, -100
; CHECK-NEXT: sub nsw i8 %x, 1
; CHECK-NEXT: mul i8 %x, 3
; CHECK-NEXT: shl nuw i8 %x, 1
; CHECK-NEXT: trunc nuw i8 %x to i7
; CHECK-NEXT: trunc i8 %x to i6
; CHECK-NEXT: trunc nsw i8 %y to i3
define void @wrapping(i8 range(i8 0, 101) %x, i8 range(i8 -4, 4) %y) {
  add i8 %x, 27
  add i8 %x, 28
  add i8 %x, -100
  sub i8 %x, 1
  mul i8 %x, 3
  shl i8 %x, 1
  trunc i8 %x to i7
  trunc i8 %x to i6
  trunc i8 %y to i3
  ret void
}

; A shift is exact only if its greatest amount drops zeros alone, and a disjunction only if no bit may be in both.
; CHECK-LABEL: @bits(
; CHECK: lshr exact i8 %fours, %up_to_two
; CHECK-NEXT: lshr i8 %fours, %up_to_three
; CHECK-NEXT: or disjoint i8 %fours, %up_to_three
; CHECK-NEXT: or i8 %fours, 4
; CHECK-NEXT: udiv i8 %fours, 3
define void @bits(i8 %x, i8 range(i8 0, 3) %up_to_two, i8 range(i8 0, 4) %up_to_three) {
  %fours = and i8 %x, -4
  lshr i8 %fours, %up_to_two
  lshr i8 %fours, %up_to_three
  or i8 %fours, %up_to_three
  or i8 %fours, 4
  udiv i8 %fours, 3
  ret void
}

; A division or a comparison needs both its operands not to be negative.
; CHECK-LABEL: @signs(
; CHECK-NEXT: zext i8 %any to i32
; CHECK-NEXT: uitofp i8 %any to float
; CHECK-NEXT: sitofp i8 %any to float
; CHECK-NEXT: ashr i8 %any, %plus
; CHECK-NEXT: sdiv i8 %plus, %any
; CHECK-NEXT: srem i8 %plus, %any
; CHECK-NEXT: icmp slt i8 %plus, %any
; CHECK-NEXT: icmp ult i8 %plus, 9
; CHECK-NEXT: lshr i8 %plus, %any
; CHECK-NEXT: uitofp nneg i8 %plus to float
define void @signs(i8 range(i8 0, -128) %plus, i8 range(i8 -1, 100) %any) {
  zext i8 %any to i32
  uitofp i8 %any to float
  sitofp i8 %any to float
  ashr i8 %any, %plus
  sdiv i8 %plus, %any
  srem i8 %plus, %any
  icmp slt i8 %plus, %any
  icmp ult i8 %plus, 9
  ashr i8 %plus, %any
  sitofp i8 %plus to float
  ret void
}

; An offset that is not negative may still wrap, unless it is known not to as a signed one.
; CHECK-LABEL: @offsets(
; CHECK-NEXT: getelementptr nusw nuw i8, ptr %p, i64 %plus
; CHECK-NEXT: getelementptr i8, ptr %p, i64 %plus
; CHECK-NEXT: getelementptr nusw [4 x i8], ptr %p, i64 %plus, i64 %any
; CHECK-NEXT: getelementptr nusw [4 x i8], ptr %p, i64 %any, i64 %plus
define void @offsets(ptr nonnull %p, i64 range(i64 0, 9) %plus, i64 %any) {
  getelementptr nusw i8, ptr %p, i64 %plus
  getelementptr i8, ptr %p, i64 %plus
  getelementptr nusw [4 x i8], ptr %p, i64 %plus, i64 %any
  getelementptr nusw [4 x i8], ptr %p, i64 %any, i64 %plus
  ret void
}

; Nothing is known of the range of a wide integer, or of a vector.
; CHECK-LABEL: @untracked(
; CHECK: add i128 %wide, 1
; CHECK-NEXT: trunc i128 %wide to i4
; CHECK-NEXT: add <2 x i8> %v, {{splat \(i8 1\)|<i8 1, i8 1>}}
define void @untracked(i8 %x, <2 x i8> %v) {
  %wide = sext i8 %x to i128
  add i128 %wide, 1
  trunc i128 %wide to i4
  add <2 x i8> %v, splat (i8 1)
  ret void
}
