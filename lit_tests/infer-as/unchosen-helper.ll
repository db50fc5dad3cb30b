; Calls through pointers that must stay as they are.
; RUN: %opt -passes=ferrule-infer-as -S %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

@writable = internal global [2 x ptr] [ptr @a, ptr @b]
@replaceable = weak constant [2 x ptr] [ptr @a, ptr @b]
@set_by_host = externally_initialized constant [2 x ptr] [ptr @a, ptr @b]
@elsewhere = external constant [1 x ptr]
@pair = internal constant [2 x ptr] [ptr @a, ptr @b]
@nine = internal constant [9 x ptr] [ptr @a, ptr @b, ptr @c, ptr @d, ptr @e, ptr @f, ptr @g, ptr @h, ptr @i]
@long = internal constant { ptr, [32 x ptr] } { ptr @a, [32 x ptr] zeroinitializer }
@thirds = internal constant [2 x [3 x ptr]] [[3 x ptr] [ptr @a, ptr @other_type, ptr @a], [3 x ptr] [ptr @b, ptr @a, ptr @a]]
@alias = alias void (ptr), ptr @defined
declare void @a(ptr)
declare void @b(ptr)
declare void @c(ptr)
declare void @d(ptr)
declare void @e(ptr)
declare void @f(ptr)
declare void @g(ptr)
declare void @h(ptr)
declare void @i(ptr)
declare void @other_type(i64)
declare fastcc void @other_convention(ptr)
declare void @by_value(ptr byval(i64))
declare void @in_register(ptr inreg)
declare void @forbidden(ptr) "dontcall-error"
declare i32 @personality(...)

define void @defined(ptr %p) {
  ret void
}

define void @kernel(ptr %p) {
  ret void
}

; CHECK-LABEL: define void @unknown_arm(
; CHECK: call void %step(
define void @unknown_arm(ptr %p, i1 %c) {
  %step = select i1 %c, ptr @a, ptr %p
  call void %step(ptr %p)
  ret void
}

; CHECK-LABEL: define void @to_other_type(
; CHECK: call void %step(
define void @to_other_type(ptr %p, i1 %c) {
  %step = select i1 %c, ptr @a, ptr @other_type
  call void %step(ptr %p)
  ret void
}

; CHECK-LABEL: define void @to_other_convention(
; CHECK: call void %step(
define void @to_other_convention(ptr %p, i1 %c) {
  %step = select i1 %c, ptr @a, ptr @other_convention
  call void %step(ptr %p)
  ret void
}

; CHECK-LABEL: define void @to_by_value(
; CHECK: call void %step(
define void @to_by_value(ptr %p, i1 %c) {
  %step = select i1 %c, ptr @a, ptr @by_value
  call void %step(ptr %p)
  ret void
}

; CHECK-LABEL: define void @to_in_register(
; CHECK: call void %step(
define void @to_in_register(ptr %p, i1 %c) {
  %step = select i1 %c, ptr @a, ptr @in_register
  call void %step(ptr %p)
  ret void
}

; CHECK-LABEL: define void @to_forbidden(
; CHECK: call void %step(
define void @to_forbidden(ptr %p, i1 %c) {
  %step = select i1 %c, ptr @a, ptr @forbidden
  call void %step(ptr %p)
  ret void
}

; CHECK-LABEL: define void @to_kernel(
; CHECK: call void %step(
define void @to_kernel(ptr %p, i1 %c) {
  %step = select i1 %c, ptr @a, ptr @kernel
  call void %step(ptr %p)
  ret void
}

; CHECK-LABEL: define void @to_alias(
; CHECK: call void %step(
define void @to_alias(ptr %p, i1 %c) {
  %step = select i1 %c, ptr @a, ptr @alias
  call void %step(ptr %p)
  ret void
}

; CHECK-LABEL: define void @must_tail(
; CHECK: call void %step(
define void @must_tail(ptr %p) {
  %c = icmp eq ptr %p, null
  %step = select i1 %c, ptr @a, ptr @b
  musttail call void %step(ptr %p)
  ret void
}

; CHECK-LABEL: define void @invokes(
; CHECK: invoke void %step(
define void @invokes(ptr %p, i1 %c) personality ptr @personality {
  %step = select i1 %c, ptr @a, ptr @b
  invoke void %step(ptr %p) to label %done unwind label %pad
pad:
  landingpad i32 cleanup
  unreachable
done:
  ret void
}

; CHECK-LABEL: define void @bundle(
; CHECK: call void %step(
define void @bundle(ptr %p, i1 %c) {
  %step = select i1 %c, ptr @a, ptr @b
  call void %step(ptr %p) [ "kcfi"(i32 7) ]
  ret void
}

; CHECK-LABEL: define void @token(
; CHECK: call void %step(
define void @token(ptr %p, i1 %c) convergent {
  %token = call token @llvm.experimental.convergence.entry()
  %step = select i1 %c, ptr @a, ptr @b
  call void %step(ptr %p) convergent [ "convergencectrl"(token %token) ]
  ret void
}

; CHECK-LABEL: define void @before_token(
; CHECK: call void %step(
define void @before_token(ptr %p, i1 %c) convergent {
  %step = select i1 %c, ptr @a, ptr @b
  call void %step(ptr %p)
  %token = call token @llvm.experimental.convergence.entry()
  ret void
}

; CHECK-LABEL: define void @before_alloca(
; CHECK: call void %step(
define void @before_alloca(ptr %p, i1 %c) {
  %step = select i1 %c, ptr @a, ptr @b
  call void %step(ptr %p)
  %slot = alloca i32
  ret void
}

; CHECK-LABEL: define void @before_escape(
; CHECK: call void %step(
define void @before_escape(ptr %p, i1 %c) {
  %slot = alloca i32
  %step = select i1 %c, ptr @a, ptr @b
  call void %step(ptr %p)
  call void (...) @llvm.localescape(ptr %slot)
  ret void
}

; CHECK-LABEL: define void @only_once(
; CHECK: call void %step(
define void @only_once(ptr %p, i1 %c) {
  %step = select i1 %c, ptr @a, ptr @b
  call void %step(ptr %p) noduplicate
  ret void
}

; CHECK-LABEL: define void @null_is_an_address(
; CHECK: call void %step(
define void @null_is_an_address(ptr %p, i1 %c) null_pointer_is_valid {
  %step = select i1 %c, ptr @a, ptr null
  call void %step(ptr %p)
  ret void
}

; CHECK-LABEL: define void @from_writable(
; CHECK: call void %step(
define void @from_writable(ptr %p, i64 %i) {
  %at = getelementptr inbounds ptr, ptr @writable, i64 %i
  %step = load ptr, ptr %at
  call void %step(ptr %p)
  ret void
}

; CHECK-LABEL: define void @from_replaceable(
; CHECK: call void %step(
define void @from_replaceable(ptr %p, i64 %i) {
  %at = getelementptr inbounds ptr, ptr @replaceable, i64 %i
  %step = load ptr, ptr %at
  call void %step(ptr %p)
  ret void
}

; CHECK-LABEL: define void @from_set_by_host(
; CHECK: call void %step(
define void @from_set_by_host(ptr %p, i64 %i) {
  %at = getelementptr inbounds ptr, ptr @set_by_host, i64 %i
  %step = load ptr, ptr %at
  call void %step(ptr %p)
  ret void
}

; CHECK-LABEL: define void @from_nine(
; CHECK: call void %step(
define void @from_nine(ptr %p, i64 %i) {
  %at = getelementptr inbounds ptr, ptr @nine, i64 %i
  %step = load ptr, ptr %at
  call void %step(ptr %p)
  ret void
}

; CHECK-LABEL: define void @from_long(
; CHECK: call void %step(
define void @from_long(ptr %p, i64 %i) {
  %at = getelementptr inbounds ptr, ptr @long, i64 %i
  %step = load ptr, ptr %at
  call void %step(ptr %p)
  ret void
}

; CHECK-LABEL: define void @volatile_load(
; CHECK: call void %step(
define void @volatile_load(ptr %p, i64 %i) {
  %at = getelementptr inbounds ptr, ptr @pair, i64 %i
  %step = load volatile ptr, ptr %at
  call void %step(ptr %p)
  ret void
}

; CHECK-LABEL: define void @atomic_load(
; CHECK: call void %step(
define void @atomic_load(ptr %p, i64 %i) {
  %at = getelementptr inbounds ptr, ptr @pair, i64 %i
  %step = load atomic ptr, ptr %at acquire, align 8
  call void %step(ptr %p)
  ret void
}

; An index that wraps can reach any of the six.
; CHECK-LABEL: define void @wrapping_index(
; CHECK: call void %step(
define void @wrapping_index(ptr %p, i64 %i) {
  %at = getelementptr [3 x ptr], ptr @thirds, i64 %i
  %step = load ptr, ptr %at
  call void %step(ptr %p)
  ret void
}

; CHECK-LABEL: define void @past_declared_end(
; CHECK: call void %step(
define void @past_declared_end(ptr %p, i1 %c) {
  %far = load ptr, ptr getelementptr (i8, ptr @elsewhere, i64 8)
  %step = select i1 %c, ptr @a, ptr %far
  call void %step(ptr %p)
  ret void
}

; CHECK-LABEL: define void @exported(
; CHECK: call void %step(
define void @exported(ptr %p, ptr %step) {
  call void %step(ptr %p)
  ret void
}

; CHECK-LABEL: define internal void @copied_argument(
; CHECK: call void %step(
define internal void @copied_argument(ptr %p, ptr byval(i8) %step) {
  call void %step(ptr %p)
  ret void
}

; CHECK-LABEL: define internal void @copied_by_call(
; CHECK: call void %step(
define internal void @copied_by_call(ptr %p, ptr %step) {
  call void %step(ptr %p)
  ret void
}

; CHECK-LABEL: define internal void @variadic(
; CHECK: call void %step(
define internal void @variadic(ptr %p, ptr %step, ...) {
  call void %step(ptr %p)
  ret void
}

; CHECK-LABEL: define internal void @forwards(
; CHECK: call void %step(
define internal void @forwards(ptr %p, ptr %step) {
  call void %step(ptr %p)
  musttail call void @exported(ptr %p, ptr @a)
  ret void
}

define void @caller(ptr %p, i1 %c) {
  %step = select i1 %c, ptr @a, ptr @b
  call void @exported(ptr %p, ptr %step)
  call void @copied_argument(ptr %p, ptr byval(i8) %step)
  call void @copied_by_call(ptr %p, ptr byval(i8) %step)
  call void (ptr, ptr, ...) @variadic(ptr %p, ptr %step)
  call void @forwards(ptr %p, ptr %step)
  ret void
}

!nvvm.annotations = !{!0}
!0 = !{ptr @kernel, !"kernel", i32 1}
