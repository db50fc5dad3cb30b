; Facts cross calls and internal variables, but only where every caller, body and store is known.
; RUN: %opt -passes=ferrule-ipsccp -S %s | FileCheck %s
; CHECK-NOT: @mode =
@mode = internal global i32 3
@level = internal global i32 1
@cell = global i32 0, align 16
@hook = global ptr @taken
declare void @use(...)

; CHECK: define internal range(i32 3, 6) i32 @ranged(i32 range(i32 2, 5) %x)
define internal i32 @ranged(i32 %x) {
  %r = add i32 %x, 1
  ret i32 %r
}

; It now reaches @cell by name.
; CHECK: define internal void @named(ptr %p) [[WRITES:#[0-9]+]]
; CHECK-NEXT: store i32 0, ptr @cell
define internal void @named(ptr %p) memory(argmem: write) {
  store i32 0, ptr %p
  ret void
}

; CHECK-LABEL: @taken(
; CHECK-NEXT: ret i32 %x
define internal i32 @taken(i32 %x) {
  ret i32 %x
}

; CHECK-LABEL: @copied(
; CHECK-NEXT: store i32 0, ptr %p
define internal void @copied(ptr byval(i32) %p) {
  store i32 0, ptr %p
  ret void
}

define weak i32 @replaceable() {
  ret i32 1
}

define internal { i32, i32 } @pair(i32 %x) {
  %both = insertvalue { i32, i32 } { i32 4, i32 poison }, i32 %x, 1
  ret { i32, i32 } %both
}

; CHECK-LABEL: @forwards(
; CHECK-NEXT: %r = musttail call
; CHECK-NEXT: ret { i32, i32 } %r
define { i32, i32 } @forwards(i32 %x) {
  %r = musttail call { i32, i32 } @pair(i32 %x)
  ret { i32, i32 } %r
}

; CHECK-LABEL: @caller(
; CHECK: @use(i1 false, i32 %t, i32 %w, i32 4, i32 3, i1 true)
define void @caller() {
  %a = call i32 @ranged(i32 2)
  %b = call i32 @ranged(i32 4)
  %four = icmp eq i32 %a, 4
  call void @named(ptr @cell)
  call void @copied(ptr byval(i32) @cell)
  %t = call i32 @taken(i32 1)
  %w = call i32 @replaceable()
  %both = call { i32, i32 } @pair(i32 %t)
  %first = extractvalue { i32, i32 } %both, 0
  store i32 3, ptr @mode
  %mode = load i32, ptr @mode
  store i32 5, ptr @level
  %level = load i32, ptr @level
  %low = icmp ult i32 %level, 6
  call void (...) @use(i1 %four, i32 %t, i32 %w, i32 %first, i32 %mode, i1 %low)
  ret void
}

; CHECK: [[WRITES]] = { memory(write,
