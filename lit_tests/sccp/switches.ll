; Each edge of a switch says what leads there, and only the edges that no value takes go.
; RUN: %opt -passes=ferrule-sccp -S %s | FileCheck %s
@cell = global i8 0
declare void @use(...)

; A case that shares its block with another, or with the default, is not the only way in.
; CHECK-LABEL: @shared_blocks(
; CHECK: @use(i32 1)
; CHECK: @use(i32 %x, i1 true)
; CHECK: @use(i32 %x, i1 false, i1 %is_four)
define void @shared_blocks(i32 %x) {
  switch i32 %x, label %other [ i32 1, label %one
                                i32 2, label %two
                                i32 3, label %two
                                i32 4, label %other ]
one:
  call void (...) @use(i32 %x)
  ret void
two:
  %small = icmp ult i32 %x, 4
  call void (...) @use(i32 %x, i1 %small)
  ret void
other:
  %is_two = icmp eq i32 %x, 2
  %is_four = icmp eq i32 %x, 4
  call void (...) @use(i32 %x, i1 %is_two, i1 %is_four)
  ret void
}

; The cases of a wide switch are not listed by block, and none of their blocks is the default.
; CHECK-LABEL: @wide(
; CHECK: @use(i1 %is_one)
define void @wide(i1 %c, i128 %y) {
  %x = select i1 %c, i128 %y, i128 2
  switch i128 %x, label %other [ i128 1, label %one ]
one:
  %is_one = icmp eq i128 %x, 1
  call void (...) @use(i1 %is_one)
  ret void
other:
  ret void
}

; CHECK-LABEL: @wide_case(
; CHECK-NEXT: br label %two
; CHECK: ret i32 2
define i32 @wide_case() {
  %x = add i128 1, 1
  switch i128 %x, label %other [ i128 1, label %one
                                 i128 2, label %two ]
one:
  br label %other
two:
  br label %other
other:
  %r = phi i32 [ 0, %0 ], [ 1, %one ], [ 2, %two ]
  ret i32 %r
}

; CHECK-LABEL: @wide_default(
; CHECK-NEXT: br label %other
; CHECK: ret i32 0
define i32 @wide_default() {
  switch i128 3, label %other [ i128 1, label %one ]
one:
  ret i32 1
other:
  ret i32 0
}

; The linker decides this constant, so it may be any case or none.
; CHECK-LABEL: @address(
; CHECK-NEXT: switch i64 ptrtoint (ptr @cell to i64), label %other [
; CHECK-NEXT: i64 4096, label %page
; CHECK: ret i64 1
; CHECK: ret i64 ptrtoint
define i64 @address() {
  switch i64 ptrtoint (ptr @cell to i64), label %other [ i64 4096, label %page ]
page:
  ret i64 1
other:
  ret i64 ptrtoint (ptr @cell to i64)
}

; A case goes, but there are too many values to list, so the default stays.
; CHECK-LABEL: @many_values(
; CHECK: switch i64 %even, label %other [
; CHECK-NEXT: i64 2, label %two
; CHECK-NEXT: i64 4, label %four
; CHECK-NEXT: ]
define i32 @many_values(i64 %x) {
  %even = and i64 %x, -2
  switch i64 %even, label %other [ i64 2, label %two
                                   i64 3, label %two
                                   i64 4, label %four ]
two:
  ret i32 2
four:
  ret i32 4
other:
  ret i32 0
}

; Undef would be undefined behaviour, but the other values keep their edges.
; CHECK-LABEL: @maybe_undef(
; CHECK: switch i32 %v, label %other [
; CHECK-NEXT: i32 0, label %zero
; CHECK-NEXT: i32 1, label %one
; CHECK-NEXT: ]
define i32 @maybe_undef(i1 %c, i32 range(i32 0, 3) %x) {
  %v = select i1 %c, i32 undef, i32 %x
  switch i32 %v, label %other [ i32 0, label %zero
                                i32 1, label %one
                                i32 7, label %one ]
zero:
  ret i32 0
one:
  ret i32 1
other:
  ret i32 2
}

; An address that is not plainly a block's may be any of them.
; CHECK-LABEL: @computed_address(
; CHECK-NEXT: indirectbr {{.*}} [label %left, label %right]
; CHECK: ret i32 1
; CHECK: ret i32 2
define i32 @computed_address() {
  indirectbr ptr getelementptr (i8, ptr blockaddress(@computed_address, %left), i64 8), [label %left, label %right]
left:
  ret i32 1
right:
  ret i32 2
}

; An indirect branch tests nothing, so its address is no truth.
; CHECK-LABEL: @unknown_address(
; CHECK: @use(ptr %to)
define void @unknown_address(ptr %to) {
  indirectbr ptr %to, [label %left, label %right]
left:
  call void (...) @use(ptr %to)
  ret void
right:
  ret void
}
