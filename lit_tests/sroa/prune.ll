; Values that cross a call for nothing are dropped.
; RUN: %opt -passes='ferrule-sroa<no-inline>' -S %s -o %t && FileCheck %s < %t
; RUN: %same %s %t
target triple = "nvptx64-nvidia-cuda"
@sink = global i32 0

; No caller reads the first field, so neither it nor what it is made from crosses.
; CHECK-LABEL: define internal { i32 } @two.sroa(
; CHECK-SAME: i32 [[IN:%[0-9]+]])
; CHECK-NEXT: mul i32 [[IN]], 3
define internal void @two(ptr %p) {
  %q = getelementptr i8, ptr %p, i32 4
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  %n = load i32, ptr %q
  %r = mul i32 %n, 3
  store i32 %r, ptr %q
  ret void
}
; CHECK-LABEL: define i32 @second_only(
; CHECK-NEXT: @two.sroa(i32 %x)
define i32 @second_only(i32 %x) {
  %a = alloca [2 x i32]
  call void @llvm.memset(ptr %a, i8 1, i32 8, i1 false)
  %b = getelementptr i8, ptr %a, i32 4
  store i32 %x, ptr %b
  call void @two(ptr %a)
  %r = load i32, ptr %b
  ret i32 %r
}

; Each of two callers reads another field.
; CHECK-LABEL: define internal { i32, i32 } @shared.sroa(i32 %x)
define internal void @shared(ptr %p, i32 %x) {
  %q = getelementptr i8, ptr %p, i32 4
  %s = getelementptr i8, ptr %p, i32 8
  store i32 %x, ptr %p
  store i32 5, ptr %q
  store i32 6, ptr %s
  ret void
}
; CHECK-LABEL: define i32 @reads_first(
; CHECK: extractvalue {{.*}}, 0
define i32 @reads_first(i32 %x) {
  %a = alloca [3 x i32]
  call void @llvm.memset(ptr %a, i8 1, i32 12, i1 false)
  call void @shared(ptr %a, i32 %x)
  %r = load i32, ptr %a
  ret i32 %r
}
; CHECK-LABEL: define i32 @reads_last(
; CHECK: extractvalue {{.*}}, 1
define i32 @reads_last(i32 %x) {
  %a = alloca [3 x i32]
  call void @llvm.memset(ptr %a, i8 1, i32 12, i1 false)
  call void @shared(ptr %a, i32 %x)
  %b = getelementptr i8, ptr %a, i32 8
  %r = load i32, ptr %b
  ret i32 %r
}

; A counter that only goes round a loop is dead, and the callee's side effect is not.
; CHECK-LABEL: define internal void @tick.sroa(i32 %x)
; CHECK-NEXT: store i32 %x, ptr @sink
; CHECK-NEXT: ret void
define internal void @tick(ptr %p, i32 %x) {
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  store i32 %x, ptr @sink
  ret void
}
; CHECK-LABEL: define i32 @dead_cycle(
; CHECK: call void @tick.sroa(i32 %i)
define i32 @dead_cycle(i32 %x) {
entry:
  %a = alloca i32
  store i32 %x, ptr %a
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @tick(ptr %a, i32 %i)
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 3
  br i1 %done, label %exit, label %loop
exit:
  %r = load i32, ptr @sink
  ret i32 %r
}

; A value that is read only by the next call is live.
; CHECK-LABEL: define internal { i32 } @step.sroa(i32 %{{[0-9]+}})
define internal void @step(ptr %p) {
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  store i32 %w, ptr @sink
  ret void
}
define i32 @live_cycle(i32 %x) {
entry:
  %a = alloca i32
  store i32 %x, ptr %a
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @step(ptr %a)
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 3
  br i1 %done, label %exit, label %loop
exit:
  %r = load i32, ptr @sink
  ret i32 %r
}

; The function's own parameter and result go too.
; CHECK-LABEL: define internal { i32 } @own.sroa(i32 %{{[0-9]+}})
define internal i32 @own(ptr %p, i32 %x) {
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  ret i32 %x
}
; CHECK-LABEL: define i32 @own_unused(
; CHECK-NEXT: @own.sroa(i32 %x)
define i32 @own_unused(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %v = call i32 @own(ptr %a, i32 4)
  %r = load i32, ptr %a
  ret i32 %r
}

; A field is a parameter as it came in.
; CHECK-LABEL: define internal { i32 } @swap.sroa(
; CHECK-SAME: i32 [[IN:%[0-9]+]])
; CHECK-NEXT: insertvalue { i32 } poison, i32 [[IN]], 0
define internal void @swap(ptr %p, ptr %q) {
  %v = load i32, ptr %p
  %w = load i32, ptr %q
  store i32 %w, ptr %p
  store i32 %v, ptr %q
  ret void
}
; CHECK-LABEL: define i32 @returns_argument(
; CHECK-NEXT: @swap.sroa(i32 %x)
define i32 @returns_argument(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %b = alloca i32
  store i32 5, ptr %b
  call void @swap(ptr %b, ptr %a)
  %r = load i32, ptr %b
  ret i32 %r
}

; So is one that the caller reads in part, beside bytes that were never written.
; CHECK-LABEL: define internal { i32 } @spread.sroa(i32 %x)
define internal void @spread(ptr %p, i32 %x) {
  store i32 0, ptr %p
  %q = getelementptr i8, ptr %p, i32 124
  store i32 %x, ptr %q
  ret void
}
define i32 @beside_unwritten(i32 %x) {
  %a = alloca [32 x i32]
  call void @spread(ptr %a, i32 %x)
  %b = getelementptr i8, ptr %a, i32 120
  %n = load i64, ptr %b
  %s = lshr i64 %n, 32
  %r = trunc i64 %s to i32
  ret i32 %r
}

; A struct that a caller uses whole keeps its fields.
@pair = global { i32, i32 } zeroinitializer
; CHECK-LABEL: define internal { i32, i32 } @whole.sroa(i32 %{{[0-9]+}})
define internal { i32, i32 } @whole(ptr %p) {
  %v = load i32, ptr %p
  %s = insertvalue { i32, i32 } { i32 1, i32 2 }, i32 %v, 1
  ret { i32, i32 } %s
}
define i32 @used_whole(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %s = call { i32, i32 } @whole(ptr %a)
  store volatile { i32, i32 } %s, ptr @pair
  %r = load i32, ptr @pair
  ret i32 %r
}

; So does one that the callee does not put together.
; CHECK-LABEL: define internal { i32, i32 } @loaded.sroa(i32 %{{[0-9]+}})
define internal { i32, i32 } @loaded(ptr %p) {
  %v = load i32, ptr %p
  store i32 %v, ptr @pair
  %s = load volatile { i32, i32 }, ptr @pair
  ret { i32, i32 } %s
}
define i32 @made_elsewhere(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %s = call { i32, i32 } @loaded(ptr %a)
  %r = extractvalue { i32, i32 } %s, 0
  ret i32 %r
}

; Of two values for one field the later counts, and a constant field stays.
; CHECK-LABEL: define internal { i32, i32 } @twice.sroa(
; CHECK-SAME: i32 [[IN:%[0-9]+]])
; CHECK-NEXT: poison, i32 [[IN]], 0
; CHECK-NEXT: i32 3, 1
define internal { i32, i32, i32 } @twice(ptr %p) {
  %v = load i32, ptr %p
  %s = insertvalue { i32, i32, i32 } { i32 1, i32 2, i32 3 }, i32 9, 1
  %t = insertvalue { i32, i32, i32 } %s, i32 %v, 1
  ret { i32, i32, i32 } %t
}
define i32 @overwritten(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %s = call { i32, i32, i32 } @twice(ptr %a)
  %v = extractvalue { i32, i32, i32 } %s, 1
  %w = extractvalue { i32, i32, i32 } %s, 2
  %r = sub i32 %v, %w
  ret i32 %r
}

; A field of a field is not a whole one.
; CHECK-LABEL: define internal { i32, { i32, i32 } } @nested.sroa(i32 %{{[0-9]+}})
define internal { i32, { i32, i32 } } @nested(ptr %p) {
  %v = load i32, ptr %p
  %s = insertvalue { i32, { i32, i32 } } zeroinitializer, i32 %v, 1, 1
  ret { i32, { i32, i32 } } %s
}
define i32 @deep_field(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %s = call { i32, { i32, i32 } } @nested(ptr %a)
  %r = extractvalue { i32, { i32, i32 } } %s, 1, 1
  ret i32 %r
}
