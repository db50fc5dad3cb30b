; Fills and copies are cut where the bytes that leave memory meet those that stay.
; RUN: %opt -passes='ferrule-sroa<no-inline>' -S %s -o %t && FileCheck %s < %t
; RUN: %same %s %t
target triple = "nvptx64-nvidia-cuda"
@source = global [8 x i32] [i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8]
@sink = global [8 x i32] zeroinitializer

; A fill loses its end.
; CHECK-LABEL: define i32 @fill(
; CHECK: @llvm.memset{{.*}}%a, i8 1, i{{32|64}} 16,
; CHECK: add i32 %v, 16843009
define i32 @fill(i32 %x) {
  %a = alloca [5 x i32]
  call void @llvm.memset(ptr %a, i8 1, i32 20, i1 false)
  %i = and i32 %x, 3
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  %v = load i32, ptr %p
  %f = getelementptr i8, ptr %a, i32 16
  %w = load i32, ptr %f
  %r = add i32 %v, %w
  ret i32 %r
}

; A copy in, at an offset, loses its start.
; CHECK-LABEL: define i32 @copy_in(
; CHECK: load i32, ptr @source
; CHECK: @llvm.memcpy{{.*}}@source, i{{32|64}} 4), i{{32|64}} 16,
define i32 @copy_in(i32 %x) {
  %a = alloca [6 x i32]
  %f = getelementptr i8, ptr %a, i32 4
  call void @llvm.memcpy(ptr %f, ptr @source, i32 20, i1 false)
  %b = getelementptr i8, ptr %a, i32 8
  %i = and i32 %x, 3
  %p = getelementptr inbounds i32, ptr %b, i32 %i
  %v = load i32, ptr %p
  %w = load i32, ptr %f
  %r = sub i32 %v, %w
  ret i32 %r
}

; A copy out takes each part from where it is.
; CHECK-LABEL: define i32 @copy_out(
; CHECK: @llvm.memcpy{{.*}}@sink, {{.*}}%a, i{{32|64}} 16,
; CHECK-NEXT: store i32 %x, {{.*}}@sink, i{{32|64}} 16)
define i32 @copy_out(i32 %x) {
  %a = alloca [5 x i32]
  call void @llvm.memset(ptr %a, i8 1, i32 20, i1 false)
  %i = and i32 %x, 3
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  store i32 2, ptr %p
  %f = getelementptr i8, ptr %a, i32 16
  store i32 %x, ptr %f
  call void @llvm.memcpy(ptr @sink, ptr %a, i32 20, i1 false)
  %n = urem i32 %x, 5
  %q = getelementptr inbounds i32, ptr @sink, i32 %n
  %r = load i32, ptr %q
  ret i32 %r
}

; Both sides are split, at different borders.
; CHECK-LABEL: define i32 @both_split(
; CHECK: add i32 %v, %x
define i32 @both_split(i32 %x) {
  %a = alloca [6 x i32]
  call void @llvm.memset(ptr %a, i8 1, i32 24, i1 false)
  %b = alloca [6 x i32]
  %i = and i32 %x, 3
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  store i32 2, ptr %p
  %f = getelementptr i8, ptr %a, i32 20
  store i32 %x, ptr %f
  call void @llvm.memcpy(ptr %b, ptr %a, i32 24, i1 false)
  %g = getelementptr i8, ptr %b, i32 4
  %q = getelementptr inbounds i32, ptr %g, i32 %i
  %v = load i32, ptr %q
  %h = getelementptr i8, ptr %b, i32 20
  %w = load i32, ptr %h
  %r = add i32 %v, %w
  ret i32 %r
}

; What a callee only fills or copies crosses in words.
; CHECK-LABEL: define internal { i32 } @assign.sroa(i32 %{{[0-9]+}})
define internal void @assign(ptr %p, ptr %q) {
  call void @llvm.memcpy(ptr %p, ptr %q, i32 8, i1 false)
  ret void
}
; CHECK-LABEL: define i32 @copied_by_callee(
; CHECK-NEXT: @assign.sroa(i32 %x)
define i32 @copied_by_callee(i32 %x) {
  %a = alloca [2 x i32]
  store i32 %x, ptr %a
  %b = alloca [2 x i32]
  call void @assign(ptr %b, ptr %a)
  %r = load i32, ptr %b
  ret i32 %r
}

; A fill of unknown length reaches all that follows its start.
; CHECK-LABEL: define i32 @unknown_length(
; CHECK-NOT: store i32 78
; CHECK: store i32 77
; CHECK: add i32 %{{.*}}, 78
define i32 @unknown_length(i32 %x) {
  %a = alloca [8 x i32]
  call void @llvm.memset(ptr %a, i8 1, i32 32, i1 false)
  store i32 78, ptr %a
  %b = getelementptr i8, ptr %a, i32 4
  %f = getelementptr i8, ptr %a, i32 8
  store i32 77, ptr %f
  %i = and i32 %x, 7
  call void @llvm.memset(ptr %b, i8 0, i32 %i, i1 false)
  %v = load i32, ptr %f
  %w = load i32, ptr %a
  %r = add i32 %v, %w
  ret i32 %r
}

; The pieces of a move would overwrite each other.
define internal void @shift(ptr %p) {
  %q = getelementptr i8, ptr %p, i32 4
  call void @llvm.memmove(ptr %q, ptr %p, i32 12, i1 false)
  ret void
}
; CHECK-LABEL: define i32 @moved(
; CHECK: @shift(ptr %a)
define i32 @moved(i32 %x) {
  %a = alloca [4 x i32]
  call void @llvm.memset(ptr %a, i8 1, i32 16, i1 false)
  store i32 %x, ptr %a
  call void @shift(ptr %a)
  %f = getelementptr i8, ptr %a, i32 4
  %r = load i32, ptr %f
  ret i32 %r
}

; A volatile fill stays as it is.
define internal void @wipe(ptr %p) {
  call void @llvm.memset(ptr %p, i8 0, i32 4, i1 true)
  ret void
}
; CHECK-LABEL: define i32 @volatile(
; CHECK: @wipe(ptr %a)
define i32 @volatile(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  call void @wipe(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}

; The pieces of an inline fill could become calls.
define internal void @wipe_inline(ptr %p) {
  call void @llvm.memset.inline(ptr %p, i8 0, i32 4, i1 false)
  ret void
}
; CHECK-LABEL: define i32 @inline(
; CHECK: @wipe_inline(ptr %a)
define i32 @inline(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  call void @wipe_inline(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}

; An empty fill touches nothing.
define internal i32 @wipe_nothing(ptr %p) {
  call void @llvm.memset(ptr %p, i8 0, i32 0, i1 false)
  %r = load i32, ptr %p
  ret i32 %r
}
; CHECK-LABEL: define i32 @empty(
; CHECK: @wipe_nothing.sroa(i32 %x)
define i32 @empty(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %r = call i32 @wipe_nothing(ptr %a)
  ret i32 %r
}

; A fill of 1024 bytes is cut.
; CHECK-LABEL: define i32 @longest(
; CHECK-NOT: 1024
; CHECK: ret i32 16843009
define i32 @longest(i32 %x) {
  %a = alloca [256 x i32]
  call void @llvm.memset(ptr %a, i8 1, i32 1024, i1 false)
  %i = and i32 %x, 3
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  store volatile i32 2, ptr %p
  %f = getelementptr i8, ptr %a, i32 16
  %r = load i32, ptr %f
  ret i32 %r
}

; A longer one holds all its bytes.
; CHECK-LABEL: define i32 @too_long(
; CHECK: @llvm.memset{{.*}} 1028,
; CHECK: load
define i32 @too_long(i32 %x) {
  %a = alloca [257 x i32]
  call void @llvm.memset(ptr %a, i8 1, i32 1028, i1 false)
  %i = and i32 %x, 3
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  store i32 2, ptr %p
  %f = getelementptr i8, ptr %a, i32 16
  %r = load i32, ptr %f
  ret i32 %r
}

; A fill loses its middle, and its last part keeps its own length and alignment.
; CHECK-LABEL: define i32 @fill_middle(
; CHECK: store i64 72340172838076673, ptr %{{.*}}, align {{[14]$}}
; CHECK: store i64 72340172838076673, ptr %{{.*}}, align {{[14]$}}
; CHECK-NOT: memset
; CHECK: ret i32 16843009
define i32 @fill_middle(i32 %x) {
  %a = alloca [5 x i32]
  call void @llvm.memset(ptr %a, i8 1, i32 20, i1 false)
  %i = and i32 %x, 1
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  %b = getelementptr i8, ptr %a, i32 12
  %q = getelementptr inbounds i32, ptr %b, i32 %i
  store volatile i32 2, ptr %p
  store volatile i32 2, ptr %q
  %f = getelementptr i8, ptr %a, i32 8
  %r = load i32, ptr %f
  ret i32 %r
}

; A copy that is not aligned stays so.
; CHECK-LABEL: @unaligned_source(
; CHECK: load i32, ptr %{{.*}}, align 1{{$}}
define i32 @unaligned_source(ptr %p, i32 %x) {
  %a = alloca [5 x i32]
  call void @llvm.memcpy(ptr %a, ptr %p, i32 20, i1 false)
  %i = and i32 %x, 3
  %q = getelementptr inbounds i32, ptr %a, i32 %i
  store volatile i32 2, ptr %q
  %f = getelementptr i8, ptr %a, i32 16
  %r = load i32, ptr %f
  ret i32 %r
}

; The pieces of an inline copy could become calls.
define internal void @copy_inline(ptr %p) {
  call void @llvm.memcpy.inline(ptr %p, ptr @source, i32 4, i1 false)
  ret void
}
; CHECK-LABEL: define i32 @inline_copy(
; CHECK: @copy_inline(ptr %a)
define i32 @inline_copy(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  call void @copy_inline(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}

; The pieces of a fill would lose its bundle.
define internal void @wipe_tagged(ptr %p) {
  call void @llvm.memset(ptr %p, i8 0, i32 4, i1 false) [ "tag"() ]
  ret void
}
; CHECK-LABEL: define i32 @bundle(
; CHECK: @wipe_tagged(ptr %a)
define i32 @bundle(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  call void @wipe_tagged(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}
