; Arguments are followed only where every caller is known, and results only from the body that runs.
; RUN: %opt -passes=ferrule-ipsccp -S %s | FileCheck %s
@cell = global i32 0, align 16
declare void @use(...)

; CHECK-LABEL: @closed(
; CHECK-NEXT: @use(i32 1)
define internal void @closed(i32 %x) {
  call void (...) @use(i32 %x)
  ret void
}

; Another module may call it.
; CHECK-LABEL: @exported(
; CHECK-NEXT: @use(i32 %x)
define void @exported(i32 %x) {
  call void (...) @use(i32 %x)
  ret void
}

; The host may launch it.
; CHECK-LABEL: @kernel(
; CHECK-NEXT: @use(i32 %x)
define internal ptx_kernel void @kernel(i32 %x) {
  call void (...) @use(i32 %x)
  ret void
}

; The prologue may change the argument, or return by itself.
; CHECK-LABEL: @with_prologue(
; CHECK-NEXT: @use(i32 %x)
define internal i32 @with_prologue(i32 %x) prologue i8 -112 {
  call void (...) @use(i32 %x)
  ret i32 1
}

; It is passed to itself, and so may be called with anything.
; CHECK-LABEL: @own_argument(
; CHECK-NEXT: @use(i32 %x,
define internal void @own_argument(i32 %x, ptr %self) {
  call void (...) @use(i32 %x, ptr %self)
  ret void
}

; A call of another type does not say what the arguments are.
; CHECK-LABEL: @other_type(
; CHECK-NEXT: @use(i32 %x)
define internal void @other_type(i32 %x) {
  call void (...) @use(i32 %x)
  ret void
}

; The solver does not read one of its callers.
; CHECK-LABEL: @called_unseen(
; CHECK-NEXT: @use(i32 %x)
define internal void @called_unseen(i32 %x) {
  call void (...) @use(i32 %x)
  ret void
}

define void @unseen() noinline optnone {
  call void @called_unseen(i32 2)
  ret void
}

; One call passes a copy, which lies elsewhere.
; CHECK-LABEL: @copied_by_caller(ptr %p)
; CHECK-NEXT: @use(ptr %p)
define internal void @copied_by_caller(ptr %p) {
  call void (...) @use(ptr %p)
  ret void
}

; Another module's copy may have been optimised in another way.
define linkonce_odr i32 @inexact() {
  ret i32 1
}

; Splitting it changes what it returns.
define internal ptr @coroutine() presplitcoroutine {
  ret ptr null
}

define i32 @exact() {
  ret i32 1
}

; The result of a musttail call must be what is returned.
; CHECK-LABEL: @forwards(
; CHECK: ret i32 %r
define i32 @forwards() {
  %r = musttail call i32 @exact()
  ret i32 %r
}

; CHECK-LABEL: @caller(
; CHECK: @use(i32 1, i32 %prologue, i32 %inexact, ptr %frame, i32 %bundled)
define void @caller() {
  call void @closed(i32 1)
  call void @exported(i32 1)
  call void @own_argument(i32 1, ptr @own_argument)
  call void @other_type(i32 1)
  call void @other_type(i64 2)
  call void @called_unseen(i32 1)
  call void @copied_by_caller(ptr @cell)
  call void @copied_by_caller(ptr byval(i32) @cell)
  %exact = call i32 @exact()
  %prologue = call i32 @with_prologue(i32 1)
  %inexact = call i32 @inexact()
  %frame = call ptr @coroutine()
  %bundled = call i32 @exact() ["deopt"()]
  call void (...) @use(i32 %exact, i32 %prologue, i32 %inexact, ptr %frame, i32 %bundled)
  ret void
}
