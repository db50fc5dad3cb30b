; A callee may be given a dead object and leave it alone. Storing its values back could overwrite another.
; RUN: %opt -passes='ferrule-sroa<no-inline>' -S %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

define void @bump(ptr %p) {
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  ret void
}

; It is alive in the block of the call.
; CHECK-LABEL: define i32 @alive(
; CHECK-NEXT: @bump.sroa(i32 %x)
define i32 @alive(i32 %x) {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(i64 4, ptr %a)
  store i32 %x, ptr %a
  call void @bump(ptr %a)
  %r = load i32, ptr %a
  call void @llvm.lifetime.end.p0(i64 4, ptr %a)
  ret i32 %r
}

; It has ended.
; CHECK-LABEL: define i32 @ended(
; CHECK: @maybe(ptr %a,
define i32 @ended(i32 %x) {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(i64 4, ptr %a)
  call void @llvm.lifetime.end.p0(i64 4, ptr %a)
  call void @maybe(ptr %a, i1 false)
  ret i32 0
}
define void @maybe(ptr %p, i1 %c) {
  br i1 %c, label %write, label %skip
write:
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  br label %skip
skip:
  ret void
}

; It has not started.
; CHECK-LABEL: define i32 @not_started(
; CHECK: @maybe(ptr %a,
define i32 @not_started(i32 %x) {
  %a = alloca i32
  call void @maybe(ptr %a, i1 false)
  call void @llvm.lifetime.start.p0(i64 4, ptr %a)
  ret i32 0
}

; It starts again.
; CHECK-LABEL: define i32 @restarted(
; CHECK-NEXT: @bump.sroa(i32 %x)
define i32 @restarted(i32 %x) {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(i64 4, ptr %a)
  call void @llvm.lifetime.end.p0(i64 4, ptr %a)
  call void @llvm.lifetime.start.p0(i64 4, ptr %a)
  store i32 %x, ptr %a
  call void @bump(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}

; It started some blocks before, and lives through a loop.
; CHECK-LABEL: define i32 @alive_in_loop(
; CHECK-NOT: alloca
; CHECK: @bump.sroa(
; CHECK: @bump.sroa(
define i32 @alive_in_loop(i32 %x) {
entry:
  %a = alloca i32
  call void @llvm.lifetime.start.p0(i64 4, ptr %a)
  store i32 %x, ptr %a
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @bump(ptr %a)
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %x
  br i1 %done, label %exit, label %loop
exit:
  call void @bump(ptr %a)
  %r = load i32, ptr %a
  call void @llvm.lifetime.end.p0(i64 4, ptr %a)
  ret i32 %r
}

; It starts on one path only.
; CHECK-LABEL: define i32 @started_on_one_path(
; CHECK: @maybe(ptr %a,
define i32 @started_on_one_path(i32 %x) {
  %a = alloca i32
  %c = trunc i32 %x to i1
  br i1 %c, label %start, label %join
start:
  call void @llvm.lifetime.start.p0(i64 4, ptr %a)
  br label %join
join:
  call void @maybe(ptr %a, i1 %c)
  ret i32 0
}

; It ends on one path only.
; CHECK-LABEL: define i32 @ended_on_one_path(
; CHECK: @maybe(ptr %a,
define i32 @ended_on_one_path(i32 %x) {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(i64 4, ptr %a)
  %c = trunc i32 %x to i1
  br i1 %c, label %join, label %end
end:
  call void @llvm.lifetime.end.p0(i64 4, ptr %a)
  br label %join
join:
  call void @maybe(ptr %a, i1 %c)
  ret i32 0
}

; It ends after the call, in the trip before.
; CHECK-LABEL: define i32 @ended_in_loop(
; CHECK: @maybe(ptr %a,
define i32 @ended_in_loop(i32 %x) {
entry:
  %a = alloca i32
  call void @llvm.lifetime.start.p0(i64 4, ptr %a)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %c = icmp eq i32 %i, 0
  call void @maybe(ptr %a, i1 %c)
  call void @llvm.lifetime.end.p0(i64 4, ptr %a)
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %x
  br i1 %done, label %exit, label %loop
exit:
  ret i32 0
}

; Another object's markers do not count.
; CHECK-LABEL: define i32 @other_ended(
; CHECK-NEXT: @bump.sroa(i32 %x)
define i32 @other_ended(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %b = alloca i32
  call void @llvm.lifetime.start.p0(i64 4, ptr %b)
  call void @llvm.lifetime.end.p0(i64 4, ptr %b)
  call void @bump(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}
