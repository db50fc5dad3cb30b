; A reshaped function is inlined where a call would cost more.
; RUN: %opt -passes='ferrule-sroa' -S %s -o %t && FileCheck %s < %t
; RUN: %same %s %t
target triple = "nvptx64-nvidia-cuda"
; RUN: %opt -passes='ferrule-sroa<no-inline>' -S %s | FileCheck %s --check-prefix=OFF
; OFF: call { i32 } @single.sroa(
@sink = global i32 0

; It has one call, so it may be longer.
define internal void @single(ptr %p) {
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  store volatile i32 0, ptr @sink
  store volatile i32 0, ptr @sink
  store volatile i32 0, ptr @sink
  store volatile i32 0, ptr @sink
  store volatile i32 0, ptr @sink
  store volatile i32 0, ptr @sink
  store volatile i32 0, ptr @sink
  store volatile i32 0, ptr @sink
  ret void
}
; CHECK-LABEL: define i32 @one_call(
; CHECK-NOT: call
; CHECK: ret i32
define i32 @one_call(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  call void @single(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}

; It has one call too, but 17 instructions for the one word that it passes.
define internal void @long(ptr %p) {
  %v = load i32, ptr %p
  store volatile i32 %v, ptr @sink
  store volatile i32 %v, ptr @sink
  store volatile i32 %v, ptr @sink
  store volatile i32 %v, ptr @sink
  store volatile i32 %v, ptr @sink
  store volatile i32 %v, ptr @sink
  store volatile i32 %v, ptr @sink
  store volatile i32 %v, ptr @sink
  store volatile i32 %v, ptr @sink
  store volatile i32 %v, ptr @sink
  store volatile i32 %v, ptr @sink
  store volatile i32 %v, ptr @sink
  store volatile i32 %v, ptr @sink
  store volatile i32 %v, ptr @sink
  store volatile i32 %v, ptr @sink
  store volatile i32 %v, ptr @sink
  ret void
}
; CHECK-LABEL: define i32 @one_long_call(
; CHECK: call void @long.sroa(i32 %x)
define i32 @one_long_call(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  call void @long(ptr %a)
  ret i32 %x
}

; It has eight instructions, and passes four words.
define internal void @small(ptr %p) {
  %v = load i64, ptr %p
  %w = add i64 %v, 1
  store i64 %w, ptr %p
  store volatile i32 0, ptr @sink
  store volatile i32 0, ptr @sink
  store volatile i32 0, ptr @sink
  store volatile i32 0, ptr @sink
  store volatile i32 0, ptr @sink
  ret void
}
; CHECK-LABEL: define i32 @two_calls(
; CHECK-NOT: call
; CHECK: ret i32 16843011
define i32 @two_calls(i32 %x) {
  %a = alloca [2 x i32]
  call void @llvm.memset(ptr %a, i8 1, i32 8, i1 false)
  call void @small(ptr %a)
  call void @small(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}

; It has nine.
define internal void @large(ptr %p) {
  %v = load i64, ptr %p
  %w = add i64 %v, 1
  store i64 %w, ptr %p
  store volatile i32 0, ptr @sink
  store volatile i32 0, ptr @sink
  store volatile i32 0, ptr @sink
  store volatile i32 0, ptr @sink
  store volatile i32 0, ptr @sink
  store volatile i32 0, ptr @sink
  ret void
}
; CHECK-LABEL: define i32 @too_large(
; CHECK: @large.sroa(
; CHECK: @large.sroa(
define i32 @too_large(i32 %x) {
  %a = alloca [2 x i32]
  call void @llvm.memset(ptr %a, i8 1, i32 8, i1 false)
  call void @large(ptr %a)
  call void @large(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}

; The program says not to.
define internal void @refuses(ptr %p) noinline {
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  ret void
}
; CHECK-LABEL: define i32 @marked(
; CHECK-NEXT: @refuses.sroa(
define i32 @marked(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  call void @refuses(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}

; Its frame would stay for as long as a caller runs, even a recursive one.
define internal void @framed(ptr %p) {
  %b = alloca [4096 x i8]
  store ptr %b, ptr @kept
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  ret void
}
@kept = global ptr null
; CHECK-LABEL: define i32 @frame(
; CHECK-NEXT: @framed.sroa(
define i32 @frame(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  call void @framed(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}

; It has a call that may exist only once.
define void @barrier() noduplicate {
  ret void
}
define internal void @waits(ptr %p) {
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  call void @barrier()
  ret void
}
; CHECK-LABEL: define i32 @no_duplicate(
; CHECK: @waits.sroa(
; CHECK: @waits.sroa(
define i32 @no_duplicate(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  call void @waits(ptr %a)
  call void @waits(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}

; A function that was only split is not inlined.
define internal i32 @split(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %c = icmp eq ptr %a, null
  %r = load i32, ptr %a
  ret i32 %r
}
; CHECK-LABEL: define i32 @not_reshaped(
; CHECK-NEXT: call i32 @split(
define i32 @not_reshaped(i32 %x) {
  %r = call i32 @split(i32 %x)
  ret i32 %r
}

; A link that has grown more than fourfold is not copied again.
define internal void @leaf(ptr %p) {
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  store volatile i32 0, ptr @sink
  store volatile i32 0, ptr @sink
  store volatile i32 0, ptr @sink
  store volatile i32 0, ptr @sink
  store volatile i32 0, ptr @sink
  store volatile i32 0, ptr @sink
  store volatile i32 0, ptr @sink
  store volatile i32 0, ptr @sink
  store volatile i32 0, ptr @sink
  store volatile i32 0, ptr @sink
  ret void
}
; CHECK-LABEL: define internal { i32 } @link.sroa(
; CHECK-NOT: call
; CHECK: ret
define internal void @link(ptr %p) {
  call void @leaf(ptr %p)
  ret void
}
; CHECK-LABEL: define i32 @grown(
; CHECK-NEXT: @link.sroa(
define i32 @grown(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  call void @link(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}

; One that has grown exactly fourfold is.
define internal void @short_leaf(ptr %p) {
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  store volatile i32 0, ptr @sink
  store volatile i32 0, ptr @sink
  store volatile i32 0, ptr @sink
  store volatile i32 0, ptr @sink
  store volatile i32 0, ptr @sink
  store volatile i32 0, ptr @sink
  store volatile i32 0, ptr @sink
  store volatile i32 0, ptr @sink
  store volatile i32 0, ptr @sink
  ret void
}
define internal void @short_link(ptr %p) {
  call void @short_leaf(ptr %p)
  ret void
}
; CHECK-LABEL: define i32 @grown_less(
; CHECK-NOT: call
; CHECK: ret i32
define i32 @grown_less(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  call void @short_link(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}
