; Functions and calls whose form must stay.
; RUN: %opt -passes='ferrule-sroa<no-inline>' -S %s | FileCheck %s
@cell = global i32 0
declare ptr @objc_retainAutoreleasedReturnValue(ptr)
declare <2 x i32> @vector_form(<2 x ptr>)
declare i32 @llvm.experimental.deoptimize.i32(...)

; A variadic function, though its pointer is unused.
define internal i32 @variadic(ptr %p, ...) {
  ret i32 0
}
; CHECK-LABEL: define i32 @calls_variadic(
; CHECK: @variadic(ptr {{.*}}%a, i32 1)
define i32 @calls_variadic(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %r = call i32 (ptr, ...) @variadic(ptr %a, i32 1)
  ret i32 %r
}

; A function that ends in a musttail call.
define i32 @target(ptr %p) {
  ret i32 0
}
define internal i32 @jumps(ptr %p) {
  %r = musttail call i32 @target(ptr null)
  ret i32 %r
}
; CHECK-LABEL: define i32 @calls_jumper(
; CHECK: @jumps(ptr {{.*}}%a)
define i32 @calls_jumper(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %r = call i32 @jumps(ptr %a)
  ret i32 %r
}

; A pointer that goes to a musttail call escapes.
define i32 @reader(ptr %p) {
  %r = load i32, ptr %p
  ret i32 %r
}
define internal i32 @hands_on(ptr %p) {
  %v = call i32 @reader(ptr %p)
  %r = musttail call i32 @reader(ptr %p)
  ret i32 %r
}
; CHECK-LABEL: define i32 @tail_argument(
; CHECK: store i32 77
define i32 @tail_argument(i32 %x) {
  %a = alloca [2 x i32]
  store i32 %x, ptr %a
  %f = getelementptr i8, ptr %a, i32 4
  store i32 77, ptr %f
  %v = call i32 @hands_on(ptr %a)
  %r = load i32, ptr %f
  ret i32 %r
}

; allocsize names a parameter by its position.
define internal ptr @allocate(ptr %p, i64 %n, i64 %k) allocsize(1) {
  ret ptr @cell
}
; CHECK-LABEL: @calls_allocator(
; CHECK: @allocate(ptr %a, i64 100, i64 8)
define ptr @calls_allocator() {
  %a = alloca i32
  %p = call ptr @allocate(ptr %a, i64 100, i64 8)
  ret ptr %p
}

; A convention may give each position a meaning.
define internal preserve_mostcc void @special(ptr %p) {
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  ret void
}
; CHECK-LABEL: define i32 @calls_special(
; CHECK: @special(ptr %a)
define i32 @calls_special(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  call preserve_mostcc void @special(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}

; Such a callee still says which bytes it touches, and those stay in memory for its callers.
; CHECK-LABEL: define internal { i32 } @link.sroa(ptr %p)
define internal void @link(ptr %p) {
  call preserve_mostcc void @special(ptr %p)
  %q = getelementptr i8, ptr %p, i32 4
  store i32 5, ptr %q
  ret void
}
; CHECK-LABEL: define i32 @through_link(
; CHECK: store i32 %x, ptr %a
define i32 @through_link(i32 %x) {
  %a = alloca [2 x i32]
  store i32 %x, ptr %a
  call void @link(ptr %a)
  %f = getelementptr i8, ptr %a, i32 4
  %r = load i32, ptr %f
  ret i32 %r
}

; The same goes for a copy that it is given.
define internal preserve_mostcc i32 @special_copy(ptr byval(i32) %p) {
  %r = load i32, ptr %p
  ret i32 %r
}
; CHECK-LABEL: define i32 @calls_special_copy(
; CHECK: store i32 %x, ptr %a
; CHECK: @special_copy(ptr {{.*}}byval
define i32 @calls_special_copy(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %r = call preserve_mostcc i32 @special_copy(ptr byval(i32) %a)
  ret i32 %r
}

; A deoptimisation gives the function's result.
define internal i32 @bails(ptr %p) {
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  %r = call i32 (...) @llvm.experimental.deoptimize.i32() [ "deopt"() ]
  ret i32 %r
}
; CHECK-LABEL: define i32 @calls_bailer(
; CHECK: @bails(ptr %a)
define i32 @calls_bailer(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %v = call i32 @bails(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}

; A scalable result cannot share a struct.
define internal <vscale x 2 x i32> @scalable(ptr %p) {
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  ret <vscale x 2 x i32> zeroinitializer
}
; CHECK-LABEL: define i32 @calls_scalable(
; CHECK: @scalable(ptr %a)
define i32 @calls_scalable(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %v = call <vscale x 2 x i32> @scalable(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}

; A swifterror parameter is not ordinary memory.
define internal void @throws(ptr %p, ptr swifterror %e) {
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  store ptr null, ptr %e
  ret void
}
; CHECK-LABEL: define i32 @calls_thrower(
; CHECK: @throws(ptr %a,
define i32 @calls_thrower(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %e = alloca swifterror ptr
  call void @throws(ptr %a, ptr swifterror %e)
  %r = load i32, ptr %a
  ret i32 %r
}

; The callee must not be optimised.
define internal void @as_written(ptr %p) noinline optnone {
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  ret void
}
; CHECK-LABEL: define i32 @calls_optnone(
; CHECK: @as_written(ptr %a)
define i32 @calls_optnone(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  call void @as_written(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}

define void @bump(ptr %p) {
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  ret void
}

; Nor must the caller.
; CHECK-LABEL: @optnone_caller(
; CHECK: @bump(ptr %a)
define i32 @optnone_caller(i32 %x) noinline optnone {
  %a = alloca i32
  store i32 %x, ptr %a
  call void @bump(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}

; A coroutine's frame is not laid out yet.
; CHECK-LABEL: @coroutine(
; CHECK: @bump(ptr %a)
define i32 @coroutine(i32 %x) presplitcoroutine {
  %a = alloca i32
  store i32 %x, ptr %a
  call void @bump(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}

; The call has another type than its callee.
; CHECK-LABEL: define i32 @other_type(
; CHECK: @bump(ptr %a, i32 1)
define i32 @other_type(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  call void @bump(ptr %a, i32 1)
  %r = load i32, ptr %a
  ret i32 %r
}

; The call copies, and the callee does not expect it.
; CHECK-LABEL: define i32 @other_passing(
; CHECK: @bump(ptr byval
define i32 @other_passing(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  call void @bump(ptr byval(i32) %a)
  %r = load i32, ptr %a
  ret i32 %r
}

; This bundle needs the result to be a pointer.
define internal ptr @object(ptr %p) {
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  ret ptr @cell
}
; CHECK-LABEL: define i32 @bundle(
; CHECK: @object(ptr %a)
define i32 @bundle(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %o = call ptr @object(ptr %a) [ "clang.arc.attachedcall"(ptr @objc_retainAutoreleasedReturnValue) ]
  %r = load i32, ptr %a
  ret i32 %r
}

; A bundle also holds a call that copies.
define internal i32 @copies(ptr byval(i32) %p) {
  %r = load i32, ptr %p
  ret i32 %r
}
; CHECK-LABEL: define i32 @bundle_and_copy(
; CHECK: @copies(ptr byval
define i32 @bundle_and_copy(i32 %x) {
  %r = call i32 @copies(ptr byval(i32) @cell) [ "tag"() ]
  ret i32 %r
}

; The list of vector forms describes the signature.
define internal i32 @scalar_form(ptr %p) {
  %r = load i32, ptr %p
  ret i32 %r
}
; CHECK-LABEL: define i32 @vector_forms(
; CHECK: @scalar_form(ptr %a)
define i32 @vector_forms(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %r = call i32 @scalar_form(ptr %a) "vector-function-abi-variant"="_ZGV_LLVM_N2v_scalar_form(vector_form)"
  ret i32 %r
}

; With its new signature and its old name, this would be folded as the library's function.
define internal i32 @abs(ptr %p) {
  %r = load i32, ptr %p
  ret i32 %r
}
; CHECK-LABEL: define i32 @library_name(
; CHECK-NEXT: call i32 @abs.sroa(i32 -3)
define i32 @library_name(i32 %x) {
  %a = alloca i32
  store i32 -3, ptr %a
  %r = call i32 @abs(ptr %a)
  ret i32 %r
}

; What a callee of fixed form touches is in memory, so another callee gets no copy for it.
; CHECK-LABEL: define i32 @held(
; CHECK: @bump(ptr %a)
define i32 @held(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  call preserve_mostcc void @special(ptr %a)
  call void @bump(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}

; An inalloca parameter is where the arguments are.
; CHECK-LABEL: @in_place(
; CHECK: @bump(ptr %a)
define i32 @in_place(ptr inalloca(i32) %e) {
  %x = load i32, ptr @cell
  %a = alloca i32
  store i32 %x, ptr %a
  call void @bump(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}

; So is a preallocated one.
; CHECK-LABEL: @allocated_before(
; CHECK: @bump(ptr %a)
define i32 @allocated_before(ptr preallocated(i32) %e) {
  %x = load i32, ptr @cell
  %a = alloca i32
  store i32 %x, ptr %a
  call void @bump(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}
