; A compare goes to the users that can take it from the flags, where that costs nothing else.
; RUN: %opt -mtriple=x86_64 -passes=ferrule-sink -pass-remarks-missed=ferrule -S %s 2>%t | FileCheck %s
; RUN: FileCheck %s -check-prefix=WHY < %t
; RUN: %opt -mtriple=x86_64 -passes='ferrule-sink<no-compares>' -S %s | FileCheck %s -check-prefix=OFF
; RUN: %opt -mtriple=amdgcn-amd-amdhsa -passes='ferrule-sink' -S %s | FileCheck %s -check-prefix=OFF
declare void @use(i64)

; CHECK-LABEL: @flags(
; CHECK: exit:
; CHECK-NEXT: %d = fcmp nnan olt
; CHECK-NEXT: %c = icmp ult
; OFF-LABEL: @flags(
; OFF-NEXT: fcmp
; OFF-NEXT: icmp
define i32 @flags(i32 %a, i32 %b, float %x) {
  %d = fcmp nnan olt float %x, 1.0
  %c = icmp ult i32 %a, %b
  br label %exit
exit:
  %r = select i1 %c, i32 %a, i32 9
  %s = select i1 %d, i32 %r, i32 7
  ret i32 %s
}

; CHECK-LABEL: @returned(
; CHECK-NEXT: icmp
; CHECK-NOT: icmp
define i1 @returned(i32 %a) {
  %c = icmp eq i32 %a, 0
  br label %exit
exit:
  ret i1 %c
}

; CHECK-LABEL: @soft_float(
; CHECK-NEXT: fcmp
define i32 @soft_float(float %x) "use-soft-float"="true" {
  %c = fcmp olt float %x, 1.0
  br label %exit
exit:
  %r = select i1 %c, i32 1, i32 9
  ret i32 %r
}

; WHY: compare not copied to a user, since its operands would need more registers
; CHECK-LABEL: @doubles_across_a_call(
; CHECK-NEXT: fcmp
define i32 @doubles_across_a_call(double %x, double %y) {
  %c = fcmp olt double %x, %y
  call void @use(i64 0)
  br label %exit
exit:
  %r = select i1 %c, i32 1, i32 9
  ret i32 %r
}

; WHY: compare not copied to a user, since that is in a loop in which it is invariant
; CHECK-LABEL: @loop(
; CHECK: %invariant = icmp
; CHECK: latch:
; CHECK-NEXT: %varying = icmp
define void @loop(i64 %n) {
entry:
  %invariant = icmp eq i64 %n, 7
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %varying = icmp ult i64 %i, 99
  br label %latch
latch:
  %step = select i1 %invariant, i64 1, i64 2
  %next = add i64 %i, %step
  br i1 %varying, label %head, label %exit
exit:
  ret void
}
