; A body is relied on only if the calls are sure to run it.
; RUN: %opt -passes='ferrule-sroa<no-inline>' -S %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"
$inline = comdat any
$summarised = comdat any
$group = comdat any
@member = linkonce_odr global i32 0, comdat($group)
@table = global [2 x ptr] [ptr @taken, ptr @inline_and_taken]

; Other modules keep the original.
; CHECK-LABEL: define void @external(ptr %p)
; CHECK-NEXT: load i32, ptr %p
define void @external(ptr %p) {
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  ret void
}
; CHECK-LABEL: define i32 @calls_external(
; CHECK-NEXT: @external.sroa(i32 %x)
define i32 @calls_external(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  call void @external(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}

; So do indirect calls.
; CHECK-LABEL: define internal void @taken(ptr %p)
define internal void @taken(ptr %p) {
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  ret void
}
; CHECK-LABEL: define i32 @calls_taken(
; CHECK-NEXT: @taken.sroa(i32 %x)
define i32 @calls_taken(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  call void @taken(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}

; Other modules have their own definition of an inline function.
; CHECK-LABEL: define internal { i32 } @inline.sroa(i32 %{{[0-9]+}}) {
define linkonce_odr void @inline(ptr %p) comdat {
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  ret void
}
; CHECK-LABEL: define i32 @calls_inline(
; CHECK-NEXT: @inline.sroa(i32 %x)
define i32 @calls_inline(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  call void @inline(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}

; Another definition might touch more bytes, so this one becomes internal though it keeps its form.
; CHECK-LABEL: define internal void @summarised(ptr %p) {
define linkonce_odr void @summarised(ptr %p) comdat {
  store volatile i32 1, ptr %p
  ret void
}
; CHECK-LABEL: define i32 @relies_on_inline(
; CHECK: ret i32 77
define i32 @relies_on_inline(i32 %x) {
  %a = alloca [2 x i32]
  store i32 %x, ptr %a
  %f = getelementptr i8, ptr %a, i32 4
  store i32 77, ptr %f
  call void @summarised(ptr %a)
  %r = load i32, ptr %f
  ret i32 %r
}

; One that is given no stack object stays as it is.
; CHECK-LABEL: define linkonce_odr void @unrelated(
define linkonce_odr void @unrelated(ptr %p) {
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  ret void
}
define i32 @calls_unrelated(i32 %x) {
  call void @unrelated(ptr @member)
  ret i32 0
}

; The linker may replace a weak function.
; CHECK-LABEL: define weak void @weak(
define weak void @weak(ptr %p) {
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  ret void
}
; CHECK-LABEL: define i32 @calls_weak(
; CHECK: store i32 77
; CHECK-NEXT: @weak(ptr %a)
define i32 @calls_weak(i32 %x) {
  %a = alloca [2 x i32]
  store i32 %x, ptr %a
  %f = getelementptr i8, ptr %a, i32 4
  store i32 77, ptr %f
  call void @weak(ptr %a)
  %r = load i32, ptr %f
  ret i32 %r
}

; An inline function whose address is taken cannot become internal.
; CHECK-LABEL: define linkonce_odr void @inline_and_taken(
define linkonce_odr void @inline_and_taken(ptr %p) {
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  ret void
}
; CHECK-LABEL: define i32 @calls_inline_and_taken(
; CHECK: store i32 77
; CHECK-NEXT: @inline_and_taken(ptr %a)
define i32 @calls_inline_and_taken(i32 %x) {
  %a = alloca [2 x i32]
  store i32 %x, ptr %a
  %f = getelementptr i8, ptr %a, i32 4
  store i32 77, ptr %f
  call void @inline_and_taken(ptr %a)
  %r = load i32, ptr %f
  ret i32 %r
}

; Nor can one that shares its comdat.
; CHECK-LABEL: define linkonce_odr void @group(
define linkonce_odr void @group(ptr %p) comdat {
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  ret void
}
; CHECK-LABEL: define i32 @calls_group(
; CHECK: @group(ptr %a)
define i32 @calls_group(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  call void @group(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}

; A kernel keeps its parameters.
; CHECK-LABEL: define ptx_kernel void @kernel(ptr byval(i32) %p, ptr %q)
define ptx_kernel void @kernel(ptr byval(i32) %p, ptr %q) {
  %v = load i32, ptr %p
  store i32 %v, ptr %q
  ret void
}
