; An object whose address gets out stays whole, and calls keep its pointer.
; RUN: %opt -passes='ferrule-sroa<no-inline>' -S %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"
@slot = global ptr null
declare void @unknown(ptr)
declare void @nothing()

define void @bump(ptr %p) {
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  ret void
}

; With no escape, the call goes to a copy.
; CHECK-LABEL: define i32 @confined(
; CHECK-NEXT: @bump.sroa(i32 %x)
define i32 @confined(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  call void @bump(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}

; A comparison tells nothing of the bytes.
; CHECK-LABEL: define i32 @compared(
; CHECK: @bump.sroa(i32 %x)
define i32 @compared(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %p = load ptr, ptr @slot
  %c = icmp ult ptr %a, %p
  store i1 %c, ptr @slot
  call void @bump(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}

; The address is stored.
; CHECK-LABEL: define i32 @stored(
; CHECK: @bump(ptr %f)
define i32 @stored(i32 %x) {
  %a = alloca [3 x i32]
  store i32 %x, ptr %a
  store ptr %a, ptr @slot
  %f = getelementptr i8, ptr %a, i32 8
  call void @bump(ptr %f)
  %r = load i32, ptr %f
  ret i32 %r
}

; It is stored in the object itself.
; CHECK-LABEL: define i32 @stored_in_itself(
; CHECK: @bump(ptr %f)
define i32 @stored_in_itself(i32 %x) {
  %a = alloca [3 x i32]
  store i32 %x, ptr %a
  store ptr %a, ptr %a
  %f = getelementptr i8, ptr %a, i32 8
  call void @bump(ptr %f)
  %r = load i32, ptr %f
  ret i32 %r
}

; That of another field is as good.
; CHECK-LABEL: define i32 @field_stored(
; CHECK: @bump(ptr %a)
define i32 @field_stored(i32 %x) {
  %a = alloca [2 x i32]
  store i32 %x, ptr %a
  %b = getelementptr i8, ptr %a, i32 4
  store ptr %b, ptr @slot
  call void @bump(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}

; An atomic operation stores it.
; CHECK-LABEL: define i32 @exchanged(
; CHECK: @bump(ptr %f)
define i32 @exchanged(i32 %x) {
  %a = alloca [3 x i32]
  store i32 %x, ptr %a
  %old = atomicrmw xchg ptr @slot, ptr %a monotonic
  %f = getelementptr i8, ptr %a, i32 8
  call void @bump(ptr %f)
  %r = load i32, ptr %f
  ret i32 %r
}

; An atomic operation on the object is no escape.
; CHECK-LABEL: define i32 @atomic(
; CHECK: @bump.sroa(i32 %x)
define i32 @atomic(i32 %x) {
  %a = alloca [3 x i32]
  store i32 %x, ptr %a
  %old = atomicrmw add ptr %a, i32 1 monotonic
  %f = getelementptr i8, ptr %a, i32 8
  store i32 %x, ptr %f
  call void @bump(ptr %f)
  %r = load i32, ptr %f
  ret i32 %r
}

; It becomes an integer.
; CHECK-LABEL: define i32 @converted(
; CHECK: @bump(ptr %a)
define i32 @converted(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %n = ptrtoint ptr %a to i64
  store i64 %n, ptr @slot
  call void @bump(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}

; A callee returns it.
define internal ptr @identity(ptr %p) {
  ret ptr %p
}
; CHECK-LABEL: define i32 @returned(
; CHECK: @bump(ptr %a)
define i32 @returned(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %p = call ptr @identity(ptr %a)
  call void @bump(ptr %a)
  %r = load i32, ptr %p
  ret i32 %r
}

; It goes to a declaration.
; CHECK-LABEL: define i32 @declared(
; CHECK: @bump(ptr %a)
define i32 @declared(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  call void @unknown(ptr %a)
  call void @bump(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}

; It goes to an indirect call.
; CHECK-LABEL: define i32 @indirect(
; CHECK: @bump(ptr %a)
define i32 @indirect(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %f = load ptr, ptr @slot
  call void %f(ptr %a)
  call void @bump(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}

; It is called.
; CHECK-LABEL: define i32 @called(
; CHECK: @bump(ptr %a)
define i32 @called(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  call void %a()
  call void @bump(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}

; It is an operand of a bundle.
; CHECK-LABEL: define i32 @in_bundle(
; CHECK: @bump(ptr %a)
define i32 @in_bundle(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  call void @nothing() [ "tag"(ptr %a) ]
  call void @bump(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}

; A bundle of a fill is not its destination.
; CHECK-LABEL: define i32 @in_bundle_of_fill(
; CHECK: @bump(ptr %a)
define i32 @in_bundle_of_fill(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  call void @llvm.memset(ptr @slot, i8 0, i32 0, i1 false) [ "tag"(ptr %a) ]
  call void @bump(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}

; It is a variadic argument.
define void @variadic(i32 %n, ...) {
  ret void
}
; CHECK-LABEL: define i32 @extra_argument(
; CHECK: @bump(ptr %a)
define i32 @extra_argument(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  call void (i32, ...) @variadic(i32 0, ptr %a)
  call void @bump(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}

; It goes to inline assembly.
; CHECK-LABEL: define i32 @assembly(
; CHECK: @bump(ptr %a)
define i32 @assembly(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  call void asm sideeffect "", "l"(ptr %a)
  call void @bump(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}

; It goes to an intrinsic that gives another pointer.
; CHECK-LABEL: define i32 @masked_pointer(
; CHECK: @bump(ptr %a)
define i32 @masked_pointer(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %p = call ptr @llvm.ptrmask(ptr %a, i64 -4)
  call void @bump(ptr %a)
  %r = load i32, ptr %p
  ret i32 %r
}

; A masked store writes only some of its lanes.
; CHECK-LABEL: define i32 @masked_store(
; CHECK: @bump(ptr %f)
define i32 @masked_store(i32 %x) {
  %a = alloca [3 x i32]
  store i32 %x, ptr %a
  %m = load <2 x i1>, ptr @slot
  call void @llvm.masked.store.v2i32.p0(<2 x i32> zeroinitializer, ptr %a, i32 4, <2 x i1> %m)
  %f = getelementptr i8, ptr %a, i32 8
  call void @bump(ptr %f)
  %r = load i32, ptr %f
  ret i32 %r
}

; It is put in a struct.
; CHECK-LABEL: define i32 @in_struct(
; CHECK: @bump(ptr %a)
define i32 @in_struct(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %s = insertvalue { ptr } poison, ptr %a, 0
  store { ptr } %s, ptr @slot
  call void @bump(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}

; It becomes a vector of pointers.
; CHECK-LABEL: define i32 @in_vector(
; CHECK: @bump(ptr %a)
define i32 @in_vector(i32 %x) {
  %a = alloca [2 x i32]
  store i32 %x, ptr %a
  %v = getelementptr i32, ptr %a, <2 x i32> <i32 0, i32 1>
  store <2 x ptr> %v, ptr @slot
  call void @bump(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}

; Both objects that meet in a select escape.
; CHECK-LABEL: define i32 @chosen(
; CHECK: @bump(ptr %f)
; CHECK-NEXT: @bump(ptr %g)
define i32 @chosen(i32 %x) {
  %a = alloca [2 x i32]
  store i32 %x, ptr %a
  %b = alloca [2 x i32]
  %f = getelementptr i8, ptr %a, i32 4
  %g = getelementptr i8, ptr %b, i32 4
  %c = trunc i32 %x to i1
  %p = select i1 %c, ptr %a, ptr %b
  call void @bump(ptr %f)
  call void @bump(ptr %g)
  %r = load i32, ptr %p
  ret i32 %r
}

; A choice within one object is no escape.
; CHECK-LABEL: define i32 @chosen_within(
; CHECK: @bump.sroa(i32 %x)
define i32 @chosen_within(i32 %x) {
  %a = alloca [3 x i32]
  store i32 %x, ptr %a
  %b = getelementptr i8, ptr %a, i32 4
  %d = getelementptr i8, ptr %a, i32 8
  %c = trunc i32 %x to i1
  %p = select i1 %c, ptr %b, ptr %d
  call void @bump(ptr %a)
  %r = load i32, ptr %p
  ret i32 %r
}
