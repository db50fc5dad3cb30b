; Undef may be any value at each use, and frozen poison any one value.
; RUN: %opt -passes=ferrule-sccp -S %s | FileCheck %s

; CHECK-LABEL: @one_constant(
; CHECK: ret i32 5
define i32 @one_constant(i1 %c) {
  %v = select i1 %c, i32 undef, i32 5
  ret i32 %v
}

; The comparison may pick a value for the undef, but the addition may not promise anything of it.
; CHECK-LABEL: @a_range(
; CHECK: %more = add i32 %v, 1
; CHECK: ret i32 %more
define i32 @a_range(i1 %c, i8 %x) {
  %small = zext i8 %x to i32
  %v = select i1 %c, i32 undef, i32 %small
  %more = add i32 %v, 1
  %fits = icmp ult i32 %v, 256
  %r = select i1 %fits, i32 %more, i32 0
  ret i32 %r
}

; CHECK-LABEL: @frozen(
; CHECK: ret i1 %fits
define i1 @frozen(i8 %x) {
  %small = zext i8 %x to i32
  %v = freeze i32 %small
  %fits = icmp ult i32 %v, 256
  ret i1 %fits
}

; CHECK-LABEL: @select_of_defined(
; CHECK: ret i1 true
define i1 @select_of_defined(i32 noundef %x) {
  %low = icmp ult i32 %x, 10
  %v = select i1 %low, i32 %x, i32 0
  %fits = icmp ult i32 %v, 10
  ret i1 %fits
}

; CHECK-LABEL: @select_of_maybe_undef(
; CHECK: ret i1 %fits
define i1 @select_of_maybe_undef(i32 %x) {
  %low = icmp ult i32 %x, 10
  %v = select i1 %low, i32 %x, i32 0
  %fits = icmp ult i32 %v, 10
  ret i1 %fits
}
