; The parts of a condition have a truth of their own on one of its edges at most.
; RUN: %opt -passes=ferrule-sccp -S %s | FileCheck %s
declare void @use(...)

; CHECK-LABEL: @and(
; CHECK: @use(i1 true, i1 true)
; CHECK: @use(i1 %a, i1 %b)
define void @and(i1 %a, i1 %b) {
  %c = and i1 %a, %b
  br i1 %c, label %yes, label %no
yes:
  call void (...) @use(i1 %a, i1 %b)
  ret void
no:
  call void (...) @use(i1 %a, i1 %b)
  ret void
}

; CHECK-LABEL: @or(
; CHECK: @use(i1 %a, i1 %b)
; CHECK: @use(i1 false, i1 false)
define void @or(i1 %a, i1 %b) {
  %c = or i1 %a, %b
  br i1 %c, label %yes, label %no
yes:
  call void (...) @use(i1 %a, i1 %b)
  ret void
no:
  call void (...) @use(i1 %a, i1 %b)
  ret void
}

; CHECK-LABEL: @not(
; CHECK: @use(i1 false)
; CHECK: @use(i1 true)
define void @not(i1 %a) {
  %c = xor i1 %a, true
  br i1 %c, label %yes, label %no
yes:
  call void (...) @use(i1 %a)
  ret void
no:
  call void (...) @use(i1 %a)
  ret void
}

; Either part may be the true one.
; CHECK-LABEL: @xor(
; CHECK: @use(i1 %a, i1 %b)
; CHECK: @use(i1 %a, i1 %b)
define void @xor(i1 %a, i1 %b) {
  %c = xor i1 %a, %b
  br i1 %c, label %yes, label %no
yes:
  call void (...) @use(i1 %a, i1 %b)
  ret void
no:
  call void (...) @use(i1 %a, i1 %b)
  ret void
}

; CHECK-LABEL: @and_then(
; CHECK: @use(i1 true, i1 true)
; CHECK: @use(i1 %a, i1 %b)
define void @and_then(i1 %a, i1 %b) {
  %c = select i1 %a, i1 %b, i1 false
  br i1 %c, label %yes, label %no
yes:
  call void (...) @use(i1 %a, i1 %b)
  ret void
no:
  call void (...) @use(i1 %a, i1 %b)
  ret void
}

; CHECK-LABEL: @or_else(
; CHECK: @use(i1 %a, i1 %b)
; CHECK: @use(i1 false, i1 false)
define void @or_else(i1 %a, i1 %b) {
  %c = select i1 %a, i1 true, i1 %b
  br i1 %c, label %yes, label %no
yes:
  call void (...) @use(i1 %a, i1 %b)
  ret void
no:
  call void (...) @use(i1 %a, i1 %b)
  ret void
}

; CHECK-LABEL: @not_and_then(
; CHECK: @use(i1 false, i1 true)
; CHECK: @use(i1 %a, i1 %b)
define void @not_and_then(i1 %a, i1 %b) {
  %c = select i1 %a, i1 false, i1 %b
  br i1 %c, label %yes, label %no
yes:
  call void (...) @use(i1 %a, i1 %b)
  ret void
no:
  call void (...) @use(i1 %a, i1 %b)
  ret void
}

; CHECK-LABEL: @not_or_else(
; CHECK: @use(i1 %a, i1 %b)
; CHECK: @use(i1 true, i1 false)
define void @not_or_else(i1 %a, i1 %b) {
  %c = select i1 %a, i1 %b, i1 true
  br i1 %c, label %yes, label %no
yes:
  call void (...) @use(i1 %a, i1 %b)
  ret void
no:
  call void (...) @use(i1 %a, i1 %b)
  ret void
}

; Either side may be the chosen one.
; CHECK-LABEL: @select(
; CHECK: @use(i1 %a, i1 %b, i1 %d)
; CHECK: @use(i1 %a, i1 %b, i1 %d)
define void @select(i1 %a, i1 %b, i1 %d) {
  %c = select i1 %a, i1 %b, i1 %d
  br i1 %c, label %yes, label %no
yes:
  call void (...) @use(i1 %a, i1 %b, i1 %d)
  ret void
no:
  call void (...) @use(i1 %a, i1 %b, i1 %d)
  ret void
}

; The walk recurses, so it must stop after four levels, or a long chain would overflow the stack.
; CHECK-LABEL: @deep(
; CHECK: @use(i1 true, i1 %fifth)
define void @deep(i1 %a, i1 %fourth, i1 %fifth) {
  %c4 = and i1 %a, %fifth
  %c3 = and i1 %fourth, %c4
  %c2 = and i1 %a, %c3
  %c1 = and i1 %a, %c2
  %c0 = and i1 %a, %c1
  call void @llvm.assume(i1 %c0)
  call void (...) @use(i1 %fourth, i1 %fifth)
  ret void
}
