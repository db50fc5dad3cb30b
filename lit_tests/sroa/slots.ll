; One poison byte spoils a whole value, so a slot never joins bytes that the program tells apart.
; RUN: %opt -passes='ferrule-sroa<no-inline>' -S %s -o %t && FileCheck %s < %t
; RUN: %same %s %t
target triple = "nvptx64-nvidia-cuda"
@sink = global i32 0

; The callee reads a half of what it also reads whole.
; CHECK-LABEL: @halves.sroa(i16 %{{[0-9]+}}, i16 %{{[0-9]+}})
define internal i32 @halves(ptr %p) {
  %h = load i16, ptr %p
  store i16 %h, ptr @sink
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @read_in_parts(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %r = call i32 @halves(ptr %a)
  ret i32 %r
}

; What the callee reads whole, and never hands on, is whole however it was written.
; CHECK-LABEL: @whole.sroa(i32 %{{[0-9]+}})
define internal i32 @whole(ptr %p) {
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @only_read(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %b = getelementptr i8, ptr %a, i32 1
  store i8 3, ptr %b
  %v = call i32 @whole(ptr %a)
  %h = load i8, ptr %a
  %w = zext i8 %h to i32
  %r = add i32 %v, %w
  ret i32 %r
}

; A word that may come back unwritten is cut where the caller may have put poison beside what it reads.
; CHECK-LABEL: @beside.sroa(i1 %c, i16 %{{[0-9]+}})
define internal void @beside(ptr %p, i1 %c) {
  br i1 %c, label %write, label %skip
write:
  store i32 1, ptr %p
  br label %skip
skip:
  ret void
}
; CHECK-LABEL: define i32 @poison_beside(
; CHECK: @beside.sroa(i1 %c, i16 42)
define i32 @poison_beside(i32 %x) {
  %a = alloca i32
  store i16 42, ptr %a
  %b = getelementptr i8, ptr %a, i32 2
  store i16 poison, ptr %b
  %c = trunc i32 %x to i1
  call void @beside(ptr %a, i1 %c)
  %h = load i16, ptr %a
  %r = zext i16 %h to i32
  ret i32 %r
}

; The poison was stored whole, and a part was overwritten.
; CHECK-LABEL: @under.sroa(i1 %c, i16 %{{[0-9]+}})
define internal void @under(ptr %p, i1 %c) {
  br i1 %c, label %write, label %skip
write:
  store i32 1, ptr %p
  br label %skip
skip:
  ret void
}
; CHECK-LABEL: define i32 @poison_under(
; CHECK: @under.sroa(i1 %c, i16 42)
define i32 @poison_under(i32 %x) {
  %a = alloca i32
  %v = shl i32 %x, 32
  store i32 %v, ptr %a
  store i16 42, ptr %a
  %c = trunc i32 %x to i1
  call void @under(ptr %a, i1 %c)
  %h = load i16, ptr %a
  %r = zext i16 %h to i32
  ret i32 %r
}

; The poison came with a copy.
; CHECK-LABEL: @copied_in.sroa(i1 %c, i16 %{{[0-9]+}})
define internal void @copied_in(ptr %p, i1 %c) {
  br i1 %c, label %write, label %skip
write:
  store i32 1, ptr %p
  br label %skip
skip:
  ret void
}
; CHECK-LABEL: define i32 @poison_copied_in(
; CHECK: @copied_in.sroa(i1 %c, i16 42)
define i32 @poison_copied_in(i32 %x) {
  %a = alloca i32
  %s = alloca i32
  store i16 42, ptr %s
  %b = getelementptr i8, ptr %s, i32 2
  store i16 poison, ptr %b
  call void @llvm.memcpy(ptr %a, ptr %s, i32 4, i1 false)
  %c = trunc i32 %x to i1
  call void @copied_in(ptr %a, i1 %c)
  %h = load i16, ptr %a
  %r = zext i16 %h to i32
  ret i32 %r
}

; A copy takes the parts to where they may be read alone.
; CHECK-LABEL: @copied_out.sroa(i1 %c, i16 %{{[0-9]+}}, i16 %{{[0-9]+}})
define internal void @copied_out(ptr %p, i1 %c) {
  br i1 %c, label %write, label %skip
write:
  store i32 1, ptr %p
  br label %skip
skip:
  ret void
}
define i32 @poison_copied_out(i32 %x) {
  %a = alloca i32
  store i16 42, ptr %a
  %b = getelementptr i8, ptr %a, i32 2
  store i16 poison, ptr %b
  %c = trunc i32 %x to i1
  call void @copied_out(ptr %a, i1 %c)
  call void @llvm.memcpy(ptr @sink, ptr %a, i32 4, i1 false)
  %h = load i16, ptr @sink
  %r = zext i16 %h to i32
  ret i32 %r
}

; The poison is two calls away.
; CHECK-LABEL: @distant.sroa(i1 %c, i16 %{{[0-9]+}})
define internal void @distant(ptr %p, i1 %c) {
  br i1 %c, label %write, label %skip
write:
  store i32 1, ptr %p
  br label %skip
skip:
  ret void
}
define internal void @relay(ptr %p, i1 %c) {
  call void @distant(ptr %p, i1 %c)
  ret void
}
; CHECK-LABEL: define i32 @poison_above(
; CHECK: @relay.sroa(i1 %c, i16 42)
define i32 @poison_above(i32 %x) {
  %a = alloca i32
  store i16 42, ptr %a
  %b = getelementptr i8, ptr %a, i32 2
  store i16 poison, ptr %b
  %c = trunc i32 %x to i1
  call void @relay(ptr %a, i1 %c)
  %h = load i16, ptr %a
  %r = zext i16 %h to i32
  ret i32 %r
}

; Only the second of two callers has it.
; CHECK-LABEL: @shared.sroa(i1 %c, i16 %{{[0-9]+}}, i16 %{{[0-9]+}})
define internal void @shared(ptr %p, i1 %c) {
  br i1 %c, label %write, label %skip
write:
  store i32 1, ptr %p
  br label %skip
skip:
  ret void
}
define i32 @without_poison(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %c = trunc i32 %x to i1
  call void @shared(ptr %a, i1 %c)
  %r = load i32, ptr %a
  ret i32 %r
}
; CHECK-LABEL: define i32 @with_poison(
; CHECK: @shared.sroa(i1 %c, i16 42,
define i32 @with_poison(i32 %x) {
  %a = alloca i32
  store i16 42, ptr %a
  %b = getelementptr i8, ptr %a, i32 2
  store i16 poison, ptr %b
  %c = trunc i32 %x to i1
  call void @shared(ptr %a, i1 %c)
  %h = load i16, ptr %a
  %r = zext i16 %h to i32
  ret i32 %r
}

; Parts that are all constants cannot be poison.
; CHECK-LABEL: @defined.sroa(i1 %c, i32 %{{[0-9]+}})
define internal void @defined(ptr %p, i1 %c) {
  br i1 %c, label %write, label %skip
write:
  store i32 1, ptr %p
  br label %skip
skip:
  ret void
}
define i32 @constants(i32 %x) {
  %a = alloca i32
  store i16 42, ptr %a
  %b = getelementptr i8, ptr %a, i32 2
  store i16 7, ptr %b
  %c = trunc i32 %x to i1
  call void @defined(ptr %a, i1 %c)
  %h = load i16, ptr %a
  %r = zext i16 %h to i32
  ret i32 %r
}

; What is written whole is poison in all its bytes or in none.
; CHECK-LABEL: @written_whole.sroa(i1 %c, i32 %{{[0-9]+}})
define internal void @written_whole(ptr %p, i1 %c) {
  br i1 %c, label %write, label %skip
write:
  store i32 1, ptr %p
  br label %skip
skip:
  ret void
}
define i32 @one_write(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %c = trunc i32 %x to i1
  call void @written_whole(ptr %a, i1 %c)
  %h = load i16, ptr %a
  %r = zext i16 %h to i32
  ret i32 %r
}

; What is read whole is spoilt anyway.
; CHECK-LABEL: @read_whole.sroa(i1 %c, i32 %{{[0-9]+}})
define internal void @read_whole(ptr %p, i1 %c) {
  br i1 %c, label %write, label %skip
write:
  store i32 1, ptr %p
  br label %skip
skip:
  ret void
}
define i32 @one_read(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %b = getelementptr i8, ptr %a, i32 2
  store i16 7, ptr %b
  %c = trunc i32 %x to i1
  call void @read_whole(ptr %a, i1 %c)
  %r = load i32, ptr %a
  ret i32 %r
}

; So is what is copied in and read whole.
; CHECK-LABEL: @copied_whole.sroa(i1 %c, i32 %{{[0-9]+}})
define internal void @copied_whole(ptr %p, i1 %c) {
  br i1 %c, label %write, label %skip
write:
  store i32 1, ptr %p
  br label %skip
skip:
  ret void
}
define i32 @one_copy(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr @sink
  call void @llvm.memcpy(ptr %a, ptr @sink, i32 4, i1 false)
  %c = trunc i32 %x to i1
  call void @copied_whole(ptr %a, i1 %c)
  %r = load i32, ptr %a
  ret i32 %r
}

; The parts of one access are frozen, since LLVM's SROA may join them in an integer.
; CHECK-LABEL: @joined.sroa(
; CHECK-SAME: i1 %c, i16 [[IN:%[0-9]+]]
; CHECK: freeze i16 [[IN]]
define internal void @joined(ptr %p, i1 %c) {
  br i1 %c, label %write, label %skip
write:
  store float 1.0, ptr %p
  br label %skip
skip:
  %h = load i16, ptr %p
  store volatile i16 %h, ptr @sink
  ret void
}
define i32 @frozen(i32 %x) {
  %a = alloca i32
  store i16 42, ptr %a
  %b = getelementptr i8, ptr %a, i32 2
  store i16 poison, ptr %b
  %c = trunc i32 %x to i1
  call void @joined(ptr %a, i1 %c)
  %h = load i16, ptr %a
  %r = zext i16 %h to i32
  ret i32 %r
}

; What the callee only copies takes the caller's edges.
; CHECK-LABEL: @send.sroa(i8 %{{[0-9]+}}, i8 %{{[0-9]+}}, i16 %{{[0-9]+}})
define internal void @send(ptr %p) {
  call void @llvm.memcpy(ptr @sink, ptr %p, i32 4, i1 false)
  ret void
}
define i32 @untyped(i32 %x) {
  %a = alloca i32
  store i8 1, ptr %a
  %b = getelementptr i8, ptr %a, i32 1
  store i8 2, ptr %b
  %d = getelementptr i8, ptr %a, i32 2
  store i16 3, ptr %d
  call void @send(ptr %a)
  %r = load i32, ptr @sink
  ret i32 %r
}

; A number crosses in pieces of at most eight bytes, each a power of two.
; CHECK-LABEL: @wide.sroa(i64 %{{[0-9]+}}, i32 %{{[0-9]+}}, i16 %{{[0-9]+}})
define internal i32 @wide(ptr %p) {
  %v = load i112, ptr %p
  %s = lshr i112 %v, 50
  %r = trunc i112 %s to i32
  store i112 %v, ptr @big
  ret i32 %r
}
@big = global i128 0
define i32 @long_number(i32 %x) {
  %a = alloca [4 x i32]
  call void @llvm.memset(ptr %a, i8 1, i32 16, i1 false)
  %b = getelementptr i8, ptr %a, i32 8
  store i32 %x, ptr %b
  %r = call i32 @wide(ptr %a)
  ret i32 %r
}

; The poison is in the second field.
; CHECK-LABEL: @second.sroa(i1 %c, i16 %{{[0-9]+}})
define internal void @second(ptr %p, i1 %c) {
  store i32 3, ptr %p
  %q = getelementptr i8, ptr %p, i32 4
  br i1 %c, label %write, label %skip
write:
  store i32 1, ptr %q
  br label %skip
skip:
  ret void
}
; CHECK-LABEL: define i32 @poison_later(
; CHECK: @second.sroa(i1 %c, i16 42)
define i32 @poison_later(i32 %x) {
  %a = alloca [2 x i32]
  store i32 %x, ptr %a
  %f = getelementptr i8, ptr %a, i32 4
  store i16 42, ptr %f
  %b = getelementptr i8, ptr %a, i32 6
  store i16 poison, ptr %b
  %c = trunc i32 %x to i1
  call void @second(ptr %a, i1 %c)
  %h = load i16, ptr %f
  %r = zext i16 %h to i32
  ret i32 %r
}

; The poison came with a fill.
; CHECK-LABEL: @filled.sroa(i1 %c, i16 %{{[0-9]+}})
define internal void @filled(ptr %p, i1 %c) {
  br i1 %c, label %write, label %skip
write:
  store i32 1, ptr %p
  br label %skip
skip:
  ret void
}
; CHECK-LABEL: define i32 @poison_fill(
; CHECK: @filled.sroa(i1 %c, i16 42)
define i32 @poison_fill(i32 %x) {
  %a = alloca i32
  call void @llvm.memset(ptr %a, i8 poison, i32 4, i1 false)
  store i16 42, ptr %a
  %c = trunc i32 %x to i1
  call void @filled(ptr %a, i1 %c)
  %h = load i16, ptr %a
  %r = zext i16 %h to i32
  ret i32 %r
}

; The last part of an access is frozen too.
; CHECK-LABEL: @joined_last.sroa(
; CHECK-SAME: i16 [[IN:%[0-9]+]])
; CHECK: freeze i16 [[IN]]
define internal void @joined_last(ptr %p, i1 %c) {
  br i1 %c, label %write, label %skip
write:
  store float 1.0, ptr %p
  br label %skip
skip:
  %q = getelementptr i8, ptr %p, i32 2
  %h = load i16, ptr %q
  store volatile i16 %h, ptr @sink
  ret void
}
define i32 @frozen_last(i32 %x) {
  %a = alloca i32
  store i16 poison, ptr %a
  %b = getelementptr i8, ptr %a, i32 2
  store i16 42, ptr %b
  %c = trunc i32 %x to i1
  call void @joined_last(ptr %a, i1 %c)
  %h = load i16, ptr %b
  %r = zext i16 %h to i32
  ret i32 %r
}

; Only the first of two callers has the poison.
; CHECK-LABEL: @shared_again.sroa(i1 %c, i16 %{{[0-9]+}}, i16 %{{[0-9]+}})
define internal void @shared_again(ptr %p, i1 %c) {
  br i1 %c, label %write, label %skip
write:
  store i32 1, ptr %p
  br label %skip
skip:
  ret void
}
; CHECK-LABEL: define i32 @poison_first(
; CHECK: @shared_again.sroa(i1 %c, i16 42,
define i32 @poison_first(i32 %x) {
  %a = alloca i32
  store i16 42, ptr %a
  %b = getelementptr i8, ptr %a, i32 2
  store i16 poison, ptr %b
  %c = trunc i32 %x to i1
  call void @shared_again(ptr %a, i1 %c)
  %h = load i16, ptr %a
  %r = zext i16 %h to i32
  ret i32 %r
}
define i32 @no_poison_second(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %c = trunc i32 %x to i1
  call void @shared_again(ptr %a, i1 %c)
  %r = load i32, ptr %a
  ret i32 %r
}
