; A mask follows its tests where the target fuses them. Here the whole chain sinks in one run.
; RUN: %opt -mtriple=x86_64 -passes='ferrule-sink' -S %s | FileCheck %s -check-prefix=CHECK
; RUN: %opt -mtriple=x86_64 -passes='ferrule-sink<no-masks>' -S %s | FileCheck %s -check-prefix=OFF
; RUN: %opt -mtriple=powerpc -passes='ferrule-sink' -S %s | FileCheck %s -check-prefix=OFF

; CHECK-LABEL: @chain(
; CHECK-NEXT: br
; CHECK: exit:
; CHECK-NEXT: %i = ptrtoint
; CHECK-NEXT: %m = and
; CHECK-NEXT: %c = icmp
; OFF-LABEL: @chain(
; OFF: %m = and
; OFF: exit:
define i32 @chain(ptr %p) {
  %i = ptrtoint ptr %p to i64
  %m = and i64 %i, 4294967303
  %c = icmp eq i64 %m, 0
  br label %exit
exit:
  %r = select i1 %c, i32 1, i32 9
  ret i32 %r
}

; CHECK-LABEL: @value_needed(
; CHECK-NEXT: %m = and
; CHECK-NOT: = and
define i64 @value_needed(i64 %x) {
  %m = and i64 %x, 7
  br label %exit
exit:
  %c = icmp eq i64 %m, 0
  %r = select i1 %c, i64 9, i64 %m
  ret i64 %r
}

; A user may have no second operand to compare with.
; CHECK-LABEL: @returned(
; CHECK-NEXT: %m = and
define i64 @returned(i64 %x) {
  %m = and i64 %x, 7
  br label %exit
exit:
  ret i64 %m
}
