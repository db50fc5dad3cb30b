; The bytes of an alloca that no index reaches leave it. A store of 77 is left only where its bytes stay.
; RUN: %opt -passes='ferrule-sroa<no-unroll>' -S %s -o %t && FileCheck %s < %t
; RUN: %same %s %t
target triple = "nvptx64-nvidia-cuda"
@sink = global i32 0

; The field after an array.
; CHECK-LABEL: define i32 @after_array(
; CHECK-NOT: store i32 77
; CHECK: ret i32 77
define i32 @after_array(i32 %x) {
  %a = alloca [5 x i32]
  store i32 %x, ptr %a
  %f = getelementptr i8, ptr %a, i32 16
  store i32 77, ptr %f
  %i = and i32 %x, 3
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  store i32 2, ptr %p
  %r = load i32, ptr %f
  ret i32 %r
}

; The index reaches the field.
; CHECK-LABEL: define i32 @reached(
; CHECK: store i32 77
; CHECK: load
define i32 @reached(i32 %x) {
  %a = alloca [4 x i32]
  store i32 %x, ptr %a
  %f = getelementptr i8, ptr %a, i32 12
  store i32 77, ptr %f
  %i = and i32 %x, 3
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  store i32 2, ptr %p
  %r = load i32, ptr %f
  ret i32 %r
}

; It reaches only the field's first byte.
; CHECK-LABEL: define i32 @last_byte_reached(
; CHECK: store i32 77
; CHECK: load
define i32 @last_byte_reached(i32 %x) {
  %a = alloca [5 x i32]
  store i32 %x, ptr %a
  %f = getelementptr i8, ptr %a, i32 15
  store i32 77, ptr %f
  %i = and i32 %x, 3
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  store i32 2, ptr %p
  %r = load i32, ptr %f
  ret i32 %r
}

; The field before an array.
; CHECK-LABEL: define i32 @before_array(
; CHECK-NOT: store i32 77
; CHECK: ret i32 77
define i32 @before_array(i32 %x) {
  %a = alloca [5 x i32]
  store i32 %x, ptr %a
  store i32 77, ptr %a
  %b = getelementptr i8, ptr %a, i32 4
  %i = and i32 %x, 3
  %p = getelementptr inbounds i32, ptr %b, i32 %i
  store i32 2, ptr %p
  %r = load i32, ptr %a
  ret i32 %r
}

; An index may be negative, whatever array the GEP names.
; CHECK-LABEL: define i32 @negative(
; CHECK: store i32 77
; CHECK: load
define i32 @negative(i32 %x) {
  %a = alloca [3 x i32]
  store i32 77, ptr %a
  %b = getelementptr i8, ptr %a, i32 4
  %c = trunc i32 %x to i1
  %i = sext i1 %c to i32
  %p = getelementptr inbounds [2 x i32], ptr %b, i32 0, i32 %i
  store i32 2, ptr %p
  %r = load i32, ptr %a
  ret i32 %r
}

; The field between two strides.
; CHECK-LABEL: define i32 @between_strides(
; CHECK-NOT: store i32 77
; CHECK: ret i32 77
define i32 @between_strides(i32 %x) {
  %a = alloca [4 x i32]
  %f = getelementptr i8, ptr %a, i32 4
  store i32 77, ptr %f
  %i = and i32 %x, 1
  %p = getelementptr inbounds [2 x i32], ptr %a, i32 %i
  store i32 2, ptr %p
  %r = load i32, ptr %f
  ret i32 %r
}

; A select has the offsets of both sides, and no others.
; CHECK-LABEL: define i32 @selected(
; CHECK-NOT: store i32 78
; CHECK: store i32 77
; CHECK: add i32 %{{.*}}, 78
define i32 @selected(i32 %x) {
  %a = alloca [3 x i32]
  %b = getelementptr i8, ptr %a, i32 4
  %f = getelementptr i8, ptr %a, i32 8
  store i32 78, ptr %f
  store i32 77, ptr %b
  %c = trunc i32 %x to i1
  %p = select i1 %c, ptr %a, ptr %b
  store volatile i32 2, ptr %p
  %v = load i32, ptr %b
  %w = load i32, ptr %f
  %r = add i32 %v, %w
  ret i32 %r
}

; A pointer that walks up a loop reaches all that lies above its start, and nothing below.
; CHECK-LABEL: define i32 @walks(
; CHECK-NOT: store i32 78
; CHECK: store i32 77
; CHECK: add i32 %{{.*}}, 78
define i32 @walks(i32 %x) {
entry:
  %a = alloca [12 x i32]
  %b = getelementptr i8, ptr %a, i32 4
  %f = getelementptr i8, ptr %a, i32 40
  store i32 78, ptr %a
  store i32 77, ptr %f
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %p = phi ptr [ %b, %entry ], [ %q, %loop ]
  store i32 %x, ptr %p
  %q = getelementptr inbounds i32, ptr %p, i32 1
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 11
  br i1 %done, label %exit, label %loop
exit:
  %v = load i32, ptr %f
  %w = load i32, ptr %a
  %r = add i32 %v, %w
  ret i32 %r
}

; A constant offset from an indexed pointer is not constant.
; CHECK-LABEL: define i32 @offset_of_index(
; CHECK: store i32 77
; CHECK: load
define i32 @offset_of_index(i32 %x) {
  %a = alloca [3 x i32]
  %f = getelementptr i8, ptr %a, i32 8
  store i32 77, ptr %f
  %i = and i32 %x, 1
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  %q = getelementptr i8, ptr %p, i32 4
  store i32 2, ptr %q
  %r = load i32, ptr %f
  ret i32 %r
}

; An object that is only compared keeps its address and none of its bytes.
; CHECK-LABEL: define i32 @compared(
; CHECK-NOT: store i32 77
; CHECK: icmp
; CHECK: ret i32 77
define i32 @compared(i32 %x) {
  %a = alloca i32
  store i32 77, ptr %a
  %c = icmp ult ptr %a, @sink
  store i1 %c, ptr @sink
  %r = load i32, ptr %a
  ret i32 %r
}

; A callee's index counts, even where its pointer stays.
define void @poke(ptr %p, i32 %x) {
  %i = and i32 %x, 1
  %q = getelementptr inbounds i32, ptr %p, i32 %i
  store i32 2, ptr %q
  ret void
}
; CHECK-LABEL: define i32 @indexed_by_callee(
; CHECK-NOT: store i32 78
; CHECK: store i32 77
; CHECK: add i32 %{{.*}}, 78
define i32 @indexed_by_callee(i32 %x) {
  %a = alloca [3 x i32]
  %b = getelementptr i8, ptr %a, i32 4
  %f = getelementptr i8, ptr %a, i32 8
  store i32 78, ptr %f
  store i32 77, ptr %b
  call void @poke(ptr %a, i32 %x)
  %v = load i32, ptr %b
  %w = load i32, ptr %f
  %r = add i32 %v, %w
  ret i32 %r
}

; An object that escapes is not split.
@kept = global ptr null
; CHECK-LABEL: define i32 @escapes(
; CHECK: store i32 77
; CHECK: load i32
define i32 @escapes(i32 %x) {
  %a = alloca [2 x i32]
  %f = getelementptr i8, ptr %a, i32 4
  store i32 77, ptr %f
  store ptr %a, ptr @kept
  %p = load volatile ptr, ptr @kept
  %q = getelementptr i8, ptr %p, i32 4
  store i32 %x, ptr %q
  %r = load i32, ptr %f
  ret i32 %r
}

; What LLVM's own SROA takes whole is left to it.
; CHECK-LABEL: define i32 @plain(
; CHECK-NEXT: alloca i32
; CHECK-NEXT: store
define i32 @plain(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %r = load i32, ptr %a
  ret i32 %r
}

; Indexed accesses that differ only in their offsets, or in their objects, each count.
; CHECK-LABEL: define i32 @alike(
; CHECK: store i32 77
; CHECK: store i32 78
define i32 @alike(i32 %x) {
  %a = alloca [5 x i32]
  %b = alloca [2 x i32]
  %f = getelementptr i8, ptr %a, i32 12
  store i32 77, ptr %f
  store i32 78, ptr %b
  %i = and i32 %x, 1
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  store i32 %x, ptr %p
  %g = getelementptr i8, ptr %a, i32 8
  %q = getelementptr inbounds i32, ptr %g, i32 %i
  store i32 %x, ptr %q
  %s = getelementptr inbounds i32, ptr %b, i32 %i
  store i32 %x, ptr %s
  %v = load i32, ptr %f
  %w = load i32, ptr %b
  %r = add i32 %v, %w
  ret i32 %r
}

; A moved access has the alignment of its new place.
; CHECK-LABEL: define i32 @misaligned(
; CHECK-NOT: store i32 77
; CHECK: ret i32 77
define i32 @misaligned(i32 %x) {
  %a = alloca [4 x i32]
  %f = getelementptr i8, ptr %a, i32 9
  store i32 77, ptr %f, align 1
  %i = and i32 %x, 1
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  store i32 2, ptr %p
  %r = load i32, ptr %f, align 1
  ret i32 %r
}
