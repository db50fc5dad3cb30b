; Two arguments that lead into one object are private unless one writes what the other touches.
; RUN: %opt -passes='ferrule-sroa<no-inline>' -S %s -o %t && FileCheck %s < %t
; RUN: %same %s %t
target triple = "nvptx64-nvidia-cuda"

define i32 @write_read(ptr %p, ptr %q) {
  store i32 7, ptr %p
  %r = load i32, ptr %q
  ret i32 %r
}

; The write must reach the read.
; CHECK-LABEL: define i32 @same_bytes(
; CHECK: @write_read(ptr %a, ptr %a)
define i32 @same_bytes(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %r = call i32 @write_read(ptr %a, ptr %a)
  ret i32 %r
}

; One byte in common is enough.
; CHECK-LABEL: define i32 @one_byte(
; CHECK: @write_read(ptr %b, ptr %a)
define i32 @one_byte(i32 %x) {
  %a = alloca [2 x i32]
  call void @llvm.memset(ptr %a, i8 1, i32 8, i1 false)
  %b = getelementptr i8, ptr %a, i32 3
  %r = call i32 @write_read(ptr %b, ptr %a)
  ret i32 %r
}

; Neighbours have none.
; CHECK-LABEL: define i32 @neighbours(
; CHECK-NEXT: @write_read.sroa(i32 %x)
define i32 @neighbours(i32 %x) {
  %a = alloca [2 x i32]
  store i32 %x, ptr %a
  %b = getelementptr i8, ptr %a, i32 4
  %r = call i32 @write_read(ptr %b, ptr %a)
  ret i32 %r
}

; An index may lead to the other's bytes.
; CHECK-LABEL: define i32 @index_may_meet(
; CHECK: @write_read(ptr %b, ptr %a)
define i32 @index_may_meet(i32 %x) {
  %a = alloca [3 x i32]
  call void @llvm.memset(ptr %a, i8 1, i32 12, i1 false)
  %i = and i32 %x, 1
  %b = getelementptr inbounds i32, ptr %a, i32 %i
  %r = call i32 @write_read(ptr %b, ptr %a)
  ret i32 %r
}

; This one cannot, so the other argument is private.
; CHECK-LABEL: define i32 @index_apart(
; CHECK: @write_read.sroa{{.*}}(ptr {{.*}}%b, i32 %x)
define i32 @index_apart(i32 %x) {
  %a = alloca [3 x i32]
  store i32 %x, ptr %a
  %i = and i32 %x, 1
  %n = add i32 %i, 1
  %b = getelementptr inbounds i32, ptr %a, i32 %n
  %r = call i32 @write_read(ptr %b, ptr %a)
  ret i32 %r
}

; Both only read.
define internal i32 @read_read(ptr %p, ptr %q) {
  %v = load i32, ptr %p
  %w = load i32, ptr %q
  %r = add i32 %v, %w
  ret i32 %r
}
; CHECK-LABEL: define i32 @both_read(
; CHECK-NEXT: @read_read.sroa(i32 %x, i32 %x)
define i32 @both_read(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %r = call i32 @read_read(ptr %a, ptr %a)
  ret i32 %r
}

; The order of two writes would be lost.
define internal void @write_write(ptr %p, ptr %q) {
  store i32 1, ptr %q
  store i32 2, ptr %p
  ret void
}
; CHECK-LABEL: define i32 @both_write(
; CHECK: @write_write(ptr %a, ptr %a)
define i32 @both_write(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  call void @write_write(ptr %a, ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}

; The same pointer twice, for different fields.
define internal i32 @fields(ptr %p, ptr %q) {
  %s = getelementptr i8, ptr %p, i32 4
  store i32 7, ptr %s
  %r = load i32, ptr %q
  ret i32 %r
}
; CHECK-LABEL: define i32 @same_pointer(
; CHECK-NEXT: @fields.sroa(i32 %x)
define i32 @same_pointer(i32 %x) {
  %a = alloca [2 x i32]
  store i32 %x, ptr %a
  %r = call i32 @fields(ptr %a, ptr %a)
  ret i32 %r
}

; One reaches the other's bytes from above.
define internal i32 @backwards(ptr %p, ptr %q) {
  %s = getelementptr i8, ptr %p, i32 -4
  store i32 7, ptr %s
  %r = load i32, ptr %q
  ret i32 %r
}
; CHECK-LABEL: define i32 @from_above(
; CHECK: @backwards(ptr %b, ptr %a)
define i32 @from_above(i32 %x) {
  %a = alloca [2 x i32]
  store i32 %x, ptr %a
  %b = getelementptr i8, ptr %a, i32 4
  %r = call i32 @backwards(ptr %b, ptr %a)
  ret i32 %r
}

; Two that clash leave a third private.
define internal i32 @three(ptr %p, ptr %q, ptr %s) {
  store i32 7, ptr %p
  %v = load i32, ptr %q
  %w = load i32, ptr %s
  %r = add i32 %v, %w
  ret i32 %r
}
; CHECK-LABEL: define i32 @third(
; CHECK: @three.sroa(ptr {{.*}}%b, ptr {{.*}}%b, i32 %x)
define i32 @third(i32 %x) {
  %a = alloca [2 x i32]
  store i32 %x, ptr %a
  %b = getelementptr i8, ptr %a, i32 4
  %r = call i32 @three(ptr %b, ptr %b, ptr %a)
  ret i32 %r
}

; The two meet only in the second call of a chain.
; CHECK-LABEL: define internal i32 @twice(ptr %p)
; CHECK-NEXT: @write_read(ptr %p, ptr %p)
define internal i32 @twice(ptr %p) {
  %r = call i32 @write_read(ptr %p, ptr %p)
  ret i32 %r
}
; CHECK-LABEL: define i32 @meets_below(
; CHECK: @twice(ptr %a)
define i32 @meets_below(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %r = call i32 @twice(ptr %a)
  ret i32 %r
}

; An atomic update writes.
define internal i32 @update_read(ptr %p, ptr %q) {
  %old = atomicrmw add ptr %p, i32 1 monotonic
  %v = load i32, ptr %q
  %w = load i32, ptr %q
  %r = add i32 %v, %w
  ret i32 %r
}
; CHECK-LABEL: define i32 @atomic(
; CHECK: @update_read(ptr %a, ptr %a)
define i32 @atomic(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %r = call i32 @update_read(ptr %a, ptr %a)
  ret i32 %r
}

; An indexed write counts though an indexed read of the same bytes came first.
define internal i32 @indexed_update(ptr %p, ptr %q, i32 %x) {
  %i = and i32 %x, 1
  %s = getelementptr inbounds i32, ptr %p, i32 %i
  %v = load i32, ptr %s
  %w = add i32 %v, 1
  store i32 %w, ptr %s
  %v1 = load i32, ptr %q
  %v2 = load i32, ptr %q
  %r = add i32 %v1, %v2
  ret i32 %r
}
; CHECK-LABEL: define i32 @indexed_write(
; CHECK: @indexed_update(ptr %a, ptr %a,
define i32 @indexed_write(i32 %x) {
  %a = alloca [2 x i32]
  call void @llvm.memset(ptr %a, i8 1, i32 8, i1 false)
  %r = call i32 @indexed_update(ptr %a, ptr %a, i32 %x)
  ret i32 %r
}

; A fill of unknown length may reach the other argument.
define internal i32 @fill_read(ptr %p, ptr %q, i32 %n) {
  call void @llvm.memset(ptr %p, i8 3, i32 %n, i1 false)
  %v = load i32, ptr %q
  %w = load i32, ptr %q
  %r = add i32 %v, %w
  ret i32 %r
}
; CHECK-LABEL: define i32 @long_fill(
; CHECK: @fill_read(ptr %a, ptr %b,
define i32 @long_fill(i32 %x) {
  %a = alloca [2 x i32]
  store i32 %x, ptr %a
  %b = getelementptr i8, ptr %a, i32 4
  %r = call i32 @fill_read(ptr %a, ptr %b, i32 8)
  ret i32 %r
}

; The argument may be the object or other memory, so its offset is constant and its place is not.
@other = global i32 9
define internal i32 @read_twice(ptr %p) {
  %v = load i32, ptr %p
  %w = load i32, ptr %p
  %r = add i32 %v, %w
  ret i32 %r
}
; CHECK-LABEL: define i32 @object_or_global(
; CHECK: @read_twice(ptr %p)
define i32 @object_or_global(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %c = trunc i32 %x to i1
  %p = select i1 %c, ptr %a, ptr @other
  %r = call i32 @read_twice(ptr %p)
  ret i32 %r
}

; Arguments also meet beyond the 1024 bytes that are told apart: by a long fill, by an index, and at a constant offset.
define internal i32 @fill_far(ptr %p, ptr %q, i32 %n) {
  call void @llvm.memset(ptr %p, i8 3, i32 %n, i1 false)
  %v = load i32, ptr %q
  %w = load i32, ptr %q
  %r = add i32 %v, %w
  ret i32 %r
}
; CHECK-LABEL: define i32 @far_fill(
; CHECK: @fill_far(ptr %a, ptr %b,
define i32 @far_fill(i32 %x) {
  %a = alloca [512 x i32]
  %b = getelementptr i8, ptr %a, i32 1500
  %r = call i32 @fill_far(ptr %a, ptr %b, i32 2048)
  ret i32 %r
}
define internal i32 @far_index(ptr %p, ptr %q, i32 %x) {
  %i = and i32 %x, 511
  %s = getelementptr inbounds i32, ptr %p, i32 %i
  store i32 7, ptr %s
  %v = load i32, ptr %q
  %w = load i32, ptr %q
  %r = add i32 %v, %w
  ret i32 %r
}
; CHECK-LABEL: define i32 @far_indexed(
; CHECK: @far_index(ptr %a, ptr %b,
define i32 @far_indexed(i32 %x) {
  %a = alloca [512 x i32]
  call void @llvm.memset(ptr %a, i8 1, i32 2048, i1 false)
  %b = getelementptr i8, ptr %a, i32 1500
  %r = call i32 @far_index(ptr %a, ptr %b, i32 375)
  ret i32 %r
}
define internal i32 @far_field(ptr %p, ptr %q) {
  store i32 7, ptr %p
  %v = load i32, ptr %q
  %w = load i32, ptr %q
  %r = add i32 %v, %w
  ret i32 %r
}
; CHECK-LABEL: define i32 @far_constant(
; CHECK: @far_field(ptr %b, ptr %d)
define i32 @far_constant(i32 %x) {
  %a = alloca [512 x i32]
  call void @llvm.memset(ptr %a, i8 1, i32 2048, i1 false)
  %b = getelementptr i8, ptr %a, i32 1022
  %d = getelementptr i8, ptr %a, i32 1024
  %r = call i32 @far_field(ptr %b, ptr %d)
  ret i32 %r
}

; What lies below one argument includes the very first byte of the object.
define internal i32 @first_byte(ptr %p, ptr %q) {
  %s = getelementptr i8, ptr %p, i32 -4
  store i8 7, ptr %s
  %h = load i8, ptr %q
  %k = load i8, ptr %q
  %s1 = add i8 %h, %k
  %r = zext i8 %s1 to i32
  ret i32 %r
}
; CHECK-LABEL: define i32 @down_to_start(
; CHECK: @first_byte(ptr %b, ptr %a)
define i32 @down_to_start(i32 %x) {
  %a = alloca [2 x i32]
  store i32 %x, ptr %a
  %b = getelementptr i8, ptr %a, i32 4
  %r = call i32 @first_byte(ptr %b, ptr %a)
  ret i32 %r
}
