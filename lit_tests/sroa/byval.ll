; A byval parameter is private whatever it is a copy of, and gives nothing back. A result through sret is returned.
; RUN: %opt -passes='ferrule-sroa<no-inline>' -S %s -o %t && FileCheck %s < %t
; RUN: %same %s %t
target triple = "nvptx64-nvidia-cuda"
@pair = global [2 x i32] [i32 3, i32 4]
@constant = constant i32 5

; The callee's write does not reach the caller.
; CHECK-LABEL: define internal i32 @scribble.sroa(i32 %{{[0-9]+}})
define internal i32 @scribble(ptr byval(i32) align 4 %p) {
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  ret i32 %w
}
; CHECK-LABEL: define i32 @write_is_lost(
; CHECK-NEXT: %v = call i32 @scribble.sroa(i32 %x)
; CHECK-NEXT: mul i32 %v, %x
define i32 @write_is_lost(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %v = call i32 @scribble(ptr byval(i32) align 4 %a)
  %w = load i32, ptr %a
  %r = mul i32 %v, %w
  ret i32 %r
}

; The source may be any memory, which the call loads with the alignment that it states.
define internal i32 @first(ptr byval(i32) align 1 %p) {
  %r = load i32, ptr %p, align 1
  ret i32 %r
}
; CHECK-LABEL: @any_source(
; CHECK-NEXT: [[V:%.*]] = load i32, ptr %p, align 1{{$}}
; CHECK-NEXT: @first.sroa(i32 [[V]])
define i32 @any_source(ptr %p) {
  %r = call i32 @first(ptr byval(i32) align 1 %p)
  ret i32 %r
}

; The copy is made before the callee writes the original.
define internal i32 @both(ptr %q, ptr byval(i32) align 4 %p) {
  store i32 7, ptr %q
  %r = load i32, ptr %p
  ret i32 %r
}
; CHECK-LABEL: define i32 @copy_and_original(
; CHECK-NEXT: @both.sroa(i32 %x)
define i32 @copy_and_original(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %v = call i32 @both(ptr %a, ptr byval(i32) align 4 %a)
  %w = load i32, ptr %a
  %r = sub i32 %v, %w
  ret i32 %r
}

; An indexed copy stays, and the call reads only its bytes of the object.
define internal i32 @index(ptr byval([2 x i32]) align 4 %p, i32 %x) {
  %i = and i32 %x, 1
  %q = getelementptr inbounds i32, ptr %p, i32 %i
  %r = load i32, ptr %q
  ret i32 %r
}
; CHECK-LABEL: define i32 @indexed(
; CHECK-NOT: store i32 78
; CHECK: store i32 77
; CHECK: @index(ptr {{.*}}byval
; CHECK: add i32 %{{.*}}, 78
define i32 @indexed(i32 %x) {
  %a = alloca [3 x i32]
  store i32 %x, ptr %a
  %b = getelementptr i8, ptr %a, i32 4
  %f = getelementptr i8, ptr %a, i32 8
  store i32 78, ptr %f
  store i32 77, ptr %b
  %v = call i32 @index(ptr byval([2 x i32]) align 4 %a, i32 %x)
  %w = load i32, ptr %f
  %r = add i32 %v, %w
  ret i32 %r
}

; The copy's address escapes, and the original's does not.
@kept = global ptr null
define internal i32 @leak(ptr byval(i32) align 4 %p) {
  store ptr %p, ptr @kept
  %r = load i32, ptr %p
  ret i32 %r
}
; CHECK-LABEL: define i32 @copy_escapes(
; CHECK: store i32 %x, ptr %a
; CHECK: @leak(ptr {{.*}}byval
; CHECK: add i32 %{{.*}}, 78
define i32 @copy_escapes(i32 %x) {
  %a = alloca [2 x i32]
  store i32 %x, ptr %a
  %f = getelementptr i8, ptr %a, i32 4
  store i32 78, ptr %f
  %v = call i32 @leak(ptr byval(i32) align 4 %a)
  %w = load i32, ptr %f
  %r = add i32 %v, %w
  ret i32 %r
}

; A copy that needs an address goes whole or not at all.
define internal i32 @compare(ptr byval(i32) align 4 %p) {
  %c = icmp ult ptr %p, @pair
  store i1 %c, ptr @kept
  %r = load i32, ptr %p
  ret i32 %r
}
; CHECK-LABEL: define i32 @copy_compared(
; CHECK: @compare(ptr {{.*}}byval
define i32 @copy_compared(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %r = call i32 @compare(ptr byval(i32) align 4 %a)
  ret i32 %r
}

; A callee may read a function's own copy as values.
define internal i32 @get(ptr %p) {
  %r = load i32, ptr %p
  ret i32 %r
}
; CHECK-LABEL: define i32 @reads_copy(
; CHECK-NEXT: load i32, ptr %p
; CHECK-NEXT: @get.sroa(
define i32 @reads_copy(ptr byval(i32) align 4 %p) {
  %r = call i32 @get(ptr %p)
  ret i32 %r
}

; Nothing is stored back to such a copy, since inlining may put a constant in its place.
define internal i32 @cache(ptr %p, i1 %c) {
  %v = load i32, ptr %p
  br i1 %c, label %write, label %skip
write:
  store i32 1, ptr %p
  br label %skip
skip:
  %w = load i32, ptr %p
  %r = add i32 %v, %w
  ret i32 %r
}
; CHECK-LABEL: define i32 @writes_copy(
; CHECK-NEXT: @cache(ptr %p,
; CHECK-NEXT: ret
define i32 @writes_copy(ptr byval(i32) align 4 %p, i1 %c) memory(argmem: read) {
  %r = call i32 @cache(ptr %p, i1 %c)
  ret i32 %r
}
define i32 @constant_source(i32 %x) {
  %r = call i32 @writes_copy(ptr byval(i32) align 4 @constant, i1 false)
  ret i32 %r
}

; The result is built in place.
; CHECK-LABEL: define internal { i32, i32 } @make.sroa(i32 %x)
define internal void @make(ptr sret([2 x i32]) %p, i32 %x) {
  store i32 %x, ptr %p
  %q = getelementptr i8, ptr %p, i32 4
  store i32 9, ptr %q
  ret void
}
; CHECK-LABEL: define i32 @result(
; CHECK-NEXT: @make.sroa(i32 %x)
define i32 @result(i32 %x) {
  %a = alloca [2 x i32]
  call void @make(ptr sret([2 x i32]) %a, i32 %x)
  %b = getelementptr i8, ptr %a, i32 4
  %v = load i32, ptr %a
  %w = load i32, ptr %b
  %r = sub i32 %v, %w
  ret i32 %r
}

; A function that comes to return values may have no sret.
; CHECK-LABEL: define internal { i32 } @fill.sroa(ptr %p, i32 %{{[0-9]+}})
define internal void @fill(ptr sret([2 x i32]) %p, ptr %q) {
  store i32 1, ptr %p
  %v = load i32, ptr %q
  %w = add i32 %v, 1
  store i32 %w, ptr %q
  ret void
}
; CHECK-LABEL: define i32 @result_elsewhere(
; CHECK-NEXT: @fill.sroa(ptr {{(nonnull )?}}@pair, i32 %x)
define i32 @result_elsewhere(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  call void @fill(ptr sret([2 x i32]) @pair, ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}

define void @bump(ptr %p) {
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  ret void
}

; What is copied for a callee that needs memory stays there, so another callee gets no copy for it.
; CHECK-LABEL: define i32 @held_by_escape(
; CHECK: @bump(ptr %a)
define i32 @held_by_escape(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %v = call i32 @leak(ptr byval(i32) align 4 %a)
  call void @bump(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}
; CHECK-LABEL: define i32 @held_by_index(
; CHECK: @bump(ptr %a)
define i32 @held_by_index(i32 %x) {
  %a = alloca [2 x i32]
  call void @llvm.memset(ptr %a, i8 1, i32 8, i1 false)
  %v = call i32 @index(ptr byval([2 x i32]) align 4 %a, i32 %x)
  call void @bump(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}

define void @raise(ptr %p) {
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  ret void
}

; The field after it is free.
; CHECK-LABEL: define i32 @beside_copy(
; CHECK: @raise.sroa(i32 16843009)
define i32 @beside_copy(i32 %x) {
  %a = alloca [2 x i32]
  call void @llvm.memset(ptr %a, i8 1, i32 8, i1 false)
  %v = call i32 @leak(ptr byval(i32) align 4 %a)
  %f = getelementptr i8, ptr %a, i32 4
  call void @raise(ptr %f)
  %r = load i32, ptr %f
  ret i32 %r
}

; A copy with bytes of no one type does not go in part.
define internal i32 @punned(ptr byval([2 x ptr]) align 8 %p) {
  %n = load i64, ptr %p
  %q = load ptr, ptr %p
  store ptr %q, ptr @kept
  %s = getelementptr i8, ptr %p, i32 8
  %r = load i32, ptr %s
  ret i32 %r
}
; CHECK-LABEL: define i32 @copy_in_part(
; CHECK: @punned(ptr {{.*}}byval
define i32 @copy_in_part(i32 %x) {
  %a = alloca [2 x ptr]
  call void @llvm.memset(ptr %a, i8 1, i32 16, i1 false)
  %r = call i32 @punned(ptr byval([2 x ptr]) align 8 %a)
  ret i32 %r
}
