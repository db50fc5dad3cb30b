; Recursion, unwinding and setjmp.
; RUN: %opt -passes='ferrule-sroa<no-inline>' -S %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"
declare void @may_throw()
declare i32 @personality(...)
declare i32 @setjmp(ptr) returns_twice
@buffer = global [64 x i64] zeroinitializer

define void @bump(ptr %p) {
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  ret void
}

; What goes round a cycle escapes.
define internal void @down(ptr %p, i32 %x) {
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  %c = trunc i32 %x to i1
  br i1 %c, label %again, label %stop
again:
  %n = lshr i32 %x, 1
  call void @down(ptr %p, i32 %n)
  ret void
stop:
  ret void
}
; CHECK-LABEL: define i32 @recursion(
; CHECK: @down(ptr %a,
define i32 @recursion(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  call void @down(ptr %a, i32 %x)
  %r = load i32, ptr %a
  ret i32 %r
}

; So it does through two functions.
define internal void @ping(ptr %p, i1 %c) {
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  br i1 %c, label %again, label %stop
again:
  call void @pong(ptr %p)
  ret void
stop:
  ret void
}
define internal void @pong(ptr %p) {
  call void @ping(ptr %p, i1 false)
  ret void
}
; CHECK-LABEL: define i32 @mutual_recursion(
; CHECK: @ping(ptr %a,
define i32 @mutual_recursion(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  call void @ping(ptr %a, i1 true)
  %r = load i32, ptr %a
  ret i32 %r
}

; A recursive function's own object may go to a helper.
; CHECK-LABEL: define i32 @recursive_owner(
; CHECK-NEXT: @bump.sroa(i32 %x)
define i32 @recursive_owner(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  call void @bump(ptr %a)
  %v = load i32, ptr %a
  %r = call i32 @recursive_owner(i32 %v)
  ret i32 %r
}

; The call that closes a cycle passes other memory, so the original keeps its pointer for it.
; CHECK-LABEL: define internal void @restarts(ptr %p,
; CHECK: @restarts(ptr @buffer,
define internal void @restarts(ptr %p, i1 %c) {
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  br i1 %c, label %again, label %stop
again:
  call void @restarts(ptr @buffer, i1 false)
  ret void
stop:
  ret void
}
; CHECK-LABEL: define i32 @cycle_with_other_memory(
; CHECK-NEXT: @restarts.sroa(i1 true, i32 %x)
define i32 @cycle_with_other_memory(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  call void @restarts(ptr %a, i1 true)
  %r = load i32, ptr %a
  ret i32 %r
}

; A handler sees what the callee wrote before it threw.
define void @throws(ptr %p) {
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  call void @may_throw()
  ret void
}
; CHECK-LABEL: @catches(
; CHECK: invoke void @throws(ptr %a)
; CHECK: @bump(ptr %a)
define i32 @catches(i32 %x) personality ptr @personality {
  %a = alloca i32
  store i32 %x, ptr %a
  call void @throws(ptr %a)
  invoke void @throws(ptr %a) to label %fine unwind label %handler
fine:
  call void @bump(ptr %a)
  ret i32 0
handler:
  %e = landingpad { ptr, i32 } catch ptr null
  %r = load i32, ptr %a
  ret i32 %r
}

; With a plain call, the object dies when the callee unwinds.
; CHECK-LABEL: define i32 @unwinds(
; CHECK-NEXT: @throws.sroa(i32 %x)
define i32 @unwinds(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  call void @throws(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}

; After a longjmp, memory has what the callee last wrote.
; CHECK-LABEL: define i32 @jumps_back(
; CHECK: @throws(ptr %a)
define i32 @jumps_back(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %v = call i32 @setjmp(ptr @buffer)
  call void @throws(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}
