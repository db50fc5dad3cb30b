; A function of no bytes would have the address of the next, so one that is left with only `unreachable` returns.
; RUN: %opt -passes=ferrule-ipsccp -S %s | FileCheck %s
; RUN: %opt -passes=ferrule-ipsccp -S < %s > %t && %opt -passes=ferrule-ipsccp,ferrule-ipsccp -S < %s | diff %t -
declare void @stop() noreturn
declare i32 @pure(i32) memory(none) nounwind willreturn

; CHECK-LABEL: @never_called(
; CHECK-NEXT: ret i32 poison
define internal i32 @never_called(ptr %p) {
  store i32 0, ptr %p
  ret i32 1
}

; CHECK-LABEL: @never_called_either(
; CHECK-NEXT: ret i32 poison
define internal i32 @never_called_either() {
  ret i32 1
}

; CHECK-LABEL: @only_undefined(
; CHECK: undefined:
; CHECK-NEXT: call void asm
; CHECK-NEXT: call void @llvm.sideeffect()
; CHECK-NEXT: call i32 @pure(
; CHECK-NEXT: ret void
define void @only_undefined(i32 %n) {
  %even = shl i32 %n, 1
  %bit = trunc i32 %even to i1
  br i1 %bit, label %back, label %undefined
back:
  ret void
undefined:
  call void asm sideeffect "", ""()
  call void @llvm.sideeffect()
  call i32 @pure(i32 %n)
  unreachable
}

; CHECK-LABEL: @branch_on_poison(
; CHECK-NEXT: ret void
define void @branch_on_poison() {
  br i1 poison, label %a, label %b
a:
  ret void
b:
  ret void
}

; CHECK-LABEL: @calls(
; CHECK: call void @stop()
; CHECK-NEXT: unreachable
define void @calls() {
  br i1 false, label %back, label %fail
back:
  ret void
fail:
  call void @stop()
  unreachable
}

; CHECK-LABEL: @returns(
; CHECK: undefined:
; CHECK-NEXT: unreachable
define void @returns(i1 %c) {
  br i1 true, label %choose, label %back
choose:
  br i1 %c, label %back, label %undefined
undefined:
  unreachable
back:
  ret void
}

; The verifier wants `unreachable` after this.
define amdgpu_cs_chain void @chains() {
  br i1 true, label %chain, label %back
chain:
  call void (ptr, i32, i32, i32, i32, ...) @llvm.amdgcn.cs.chain(ptr @chains, i32 -1, i32 inreg 0, i32 0, i32 0)
  unreachable
back:
  ret void
}

; A funclet may not return.
; CHECK-LABEL: @in_funclet(
; CHECK-NOT: ret void
; CHECK: {{^}}}
define void @in_funclet() personality ptr @pure {
  br i1 true, label %try, label %back
try:
  invoke void @llvm.seh.try.begin() to label %undefined unwind label %cleanup
undefined:
  unreachable
cleanup:
  %pad = cleanuppad within none []
  unreachable
back:
  ret void
}

; Its prologue may return, or change the argument.
; CHECK-LABEL: @with_prologue(
; CHECK-NEXT: ret i32 %n
; CHECK: ret i32 %r
define internal i32 @with_prologue(i32 %n) prologue i8 195 {
  ret i32 %n
}

define internal i32 @constant_after_prologue() prologue i8 195 {
  ret i32 1
}

define i32 @caller() {
  call i32 @with_prologue(i32 1)
  %r = call i32 @constant_after_prologue()
  ret i32 %r
}
