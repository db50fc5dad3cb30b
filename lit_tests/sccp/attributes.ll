; An attribute holds for every call and every return.
; RUN: %opt -passes=ferrule-ipsccp -S %s | FileCheck %s
@wide = global i32 0, align 16
@narrow = global i32 0, align 4

; CHECK: define internal void @pointers(ptr nonnull align 4 %named, ptr align 16 %or_null, ptr nonnull %odd)
define internal void @pointers(ptr %named, ptr %or_null, ptr %odd) {
  ret void
}

; CHECK: define align 16 ptr @result(
define ptr @result(i1 %c) {
  %p = select i1 %c, ptr @wide, ptr null
  ret ptr %p
}

; An attribute would turn the undef into poison.
; CHECK: define internal void @undefined(i32 %x, ptr %p)
define internal void @undefined(i32 %x, ptr %p) {
  ret void
}

; CHECK: define internal void @around_zero(i8 range(i8 -1, 3) %x)
define internal void @around_zero(i8 %x) {
  ret void
}

define void @caller() {
  call void @pointers(ptr @wide, ptr @wide, ptr @wide)
  call void @pointers(ptr @narrow, ptr null, ptr getelementptr (i8, ptr @wide, i64 1))
  call void @undefined(i32 undef, ptr undef)
  call void @undefined(i32 1, ptr @wide)
  call void @undefined(i32 2, ptr @narrow)
  call void @around_zero(i8 -1)
  call void @around_zero(i8 2)
  ret void
}
