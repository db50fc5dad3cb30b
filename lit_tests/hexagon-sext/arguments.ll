; The extension of a signext argument moves to the entry block, on Hexagon alone.
; RUN: %opt -mtriple=hexagon -passes=ferrule-hexagon-sext -S %s | FileCheck %s
; RUN: %opt -mtriple=x86_64 -passes=ferrule-hexagon-sext -S %s | FileCheck %s -check-prefix=OTHER

; CHECK: entry:
; CHECK-NEXT: %e = sext i16 %a to i32
; CHECK: right:
; CHECK-NEXT: %g = sext i16 %plain to i32
; CHECK-NEXT: add i32 %e, %g
; OTHER: entry:
; OTHER-NEXT: br
define i32 @f(i16 signext %a, i16 %plain, i1 %c) {
entry:
  br i1 %c, label %left, label %right
left:
  %e = sext i16 %a to i32
  ret i32 %e
right:
  %again = sext i16 %a to i32
  %g = sext i16 %plain to i32
  %sum = add i32 %again, %g
  ret i32 %sum
}
