; Operations become unsigned, and gain flags and alignment, only where that is proved.
; RUN: %opt -passes=ferrule-sccp -S %s | FileCheck %s -DSAMESIGN=%if llvm-since-20 %{"samesign "%}
; RUN: %opt -passes='debugify,function(ferrule-sccp),check-debugify' -disable-output %s 2>&1 \
; RUN:   | FileCheck %s -check-prefix=DEBUG
; DEBUG-NOT: {{empty DebugLoc|Missing variable}}
; DEBUG: PASS

; CHECK-LABEL: @proved(
; CHECK: %wide = zext nneg i32 %x to i64
; CHECK: %quotient = udiv i32 %x, 3
; CHECK: %sum = add nuw nsw i32 %x, 1
; CHECK: %short = trunc nuw i32 %x to i8
; CHECK: %less = icmp [[SAMESIGN]]ult i32 %x, 7
; CHECK: %at = getelementptr inbounds nuw [32 x i8], ptr %p, i32 %x
; CHECK: store i32 %x, ptr %at, align 32
define void @proved(i32 range(i32 0, 256) %x, ptr align 64 %p) {
  %wide = sext i32 %x to i64
  %quotient = sdiv i32 %x, 3
  %sum = add i32 %x, 1
  %short = trunc i32 %x to i8
  %less = icmp slt i32 %x, 7
  %same = and i32 %x, 255
  %at = getelementptr inbounds [32 x i8], ptr %p, i32 %x
  store i32 %same, ptr %at, align 1
  ret void
}

; CHECK-LABEL: @unproved(
; CHECK: %wide = sext i32 %x to i64
; CHECK: %quotient = sdiv i32 %x, 3
; CHECK: %sum = add nsw i32 %x, 1
; CHECK: %short = trunc i32 %x to i8
; CHECK: %less = icmp slt i32 %x, 7
; CHECK: %at = getelementptr inbounds [33 x i8], ptr %p, i32 %x
; CHECK: store i32 %same, ptr %at, align 1
define void @unproved(i32 range(i32 -1, 256) %x, ptr align 64 %p) {
  %wide = sext i32 %x to i64
  %quotient = sdiv i32 %x, 3
  %sum = add i32 %x, 1
  %short = trunc i32 %x to i8
  %less = icmp slt i32 %x, 7
  %same = and i32 %x, 255
  %at = getelementptr inbounds [33 x i8], ptr %p, i32 %x
  store i32 %same, ptr %at, align 1
  ret void
}
