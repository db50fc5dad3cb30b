; Before LLVM 22, a marker may name any pointer.
; UNSUPPORTED: llvm-since-22
; RUN: %opt -passes='ferrule-sroa<no-inline>' -S %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

define void @bump(ptr %p) {
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  ret void
}

; The callee ends the object.
define internal void @finish(ptr %p) {
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  call void @llvm.lifetime.end.p0(i64 4, ptr %p)
  ret void
}
; CHECK-LABEL: define i32 @ended_by_callee(
; CHECK: @finish(ptr %a)
define i32 @ended_by_callee(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  call void @finish(ptr %a)
  ret i32 0
}

; A start in the middle of an object does not make it alive.
; CHECK-LABEL: define i32 @started_inside(
; CHECK: @bump(ptr %b)
define i32 @started_inside(i32 %x) {
  %a = alloca [2 x i32]
  %b = getelementptr i8, ptr %a, i32 4
  call void @llvm.lifetime.start.p0(i64 4, ptr %b)
  call void @bump(ptr %b)
  ret i32 0
}
