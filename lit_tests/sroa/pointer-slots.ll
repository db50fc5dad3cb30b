; A pointer crosses as a pointer, and what it leads to is freed in a later round.
; RUN: %opt -passes='ferrule-sroa<no-inline>' -S %s -o %t && FileCheck %s < %t
; RUN: %same %s %t
target triple = "nvptx64-nvidia-cuda"
@cell = global i32 5
@sink = global i64 0

; A closure holds the address of a variable.
; CHECK-LABEL: define internal { i32 } @call_closure.sroa(i32 %{{[0-9]+}})
define internal void @call_closure(ptr %p) {
  %q = load ptr, ptr %p
  %v = load i32, ptr %q
  %w = add i32 %v, 1
  store i32 %w, ptr %q
  ret void
}
; CHECK-LABEL: define i32 @closure(
; CHECK-NEXT: @call_closure.sroa(i32 %x)
define i32 @closure(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %b = alloca ptr
  store ptr %a, ptr %b
  call void @call_closure(ptr %b)
  %r = load i32, ptr %a
  ret i32 %r
}

; Four rounds free four levels.
define internal i32 @three_deep(ptr %p) {
  %q = load ptr, ptr %p
  %s = load ptr, ptr %q
  %t = load ptr, ptr %s
  %r = load i32, ptr %t
  ret i32 %r
}
; CHECK-LABEL: define i32 @four_levels(
; CHECK-NEXT: @three_deep.sroa(i32 %x)
define i32 @four_levels(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %b = alloca ptr
  %d = alloca ptr
  %e = alloca ptr
  store ptr %a, ptr %b
  store ptr %b, ptr %d
  store ptr %d, ptr %e
  %r = call i32 @three_deep(ptr %e)
  ret i32 %r
}

; The loaded pointer turns out to overlap another argument.
define internal i32 @aliased(ptr %p, ptr %s) {
  %q = load ptr, ptr %p
  store i32 7, ptr %q
  %r = load i32, ptr %s
  ret i32 %r
}
; CHECK-LABEL: define i32 @meets_later(
; CHECK: @aliased.sroa(ptr {{.*}}%a, ptr {{.*}}%a)
define i32 @meets_later(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %b = alloca ptr
  store ptr %a, ptr %b
  %r = call i32 @aliased(ptr %b, ptr %a)
  ret i32 %r
}

; What the callee only copies is a pointer for the caller.
; CHECK-LABEL: define internal { ptr } @assign.sroa(ptr %{{[0-9]+}})
define internal void @assign(ptr %p, ptr %q) {
  call void @llvm.memcpy(ptr %p, ptr %q, i32 8, i1 false)
  ret void
}
; CHECK-LABEL: define i32 @copied(
; CHECK-NEXT: @assign.sroa(ptr {{.*}}@cell)
define i32 @copied(i32 %x) {
  %a = alloca ptr
  %b = alloca ptr
  store ptr @cell, ptr %a
  call void @assign(ptr %b, ptr %a)
  %p = load ptr, ptr %b
  %r = load i32, ptr %p
  ret i32 %r
}

; Bytes that are both a pointer and a number have no one type.
define internal i32 @punned(ptr %p) {
  %n = load i64, ptr %p
  store i64 %n, ptr @sink
  %q = load ptr, ptr %p
  %r = load i32, ptr %q
  ret i32 %r
}
; CHECK-LABEL: define i32 @both_types(
; CHECK: @punned(ptr %a)
define i32 @both_types(i32 %x) {
  %a = alloca ptr
  store ptr @cell, ptr %a
  %r = call i32 @punned(ptr %a)
  ret i32 %r
}

; As a number, the caller's pointer would lose its provenance where the callee does not write.
define internal void @clear(ptr %p, i1 %c) {
  br i1 %c, label %write, label %skip
write:
  store i64 0, ptr %p
  br label %skip
skip:
  ret void
}
; CHECK-LABEL: define i32 @carried(
; CHECK: @clear(ptr %a,
define i32 @carried(i32 %x) {
  %a = alloca ptr
  store ptr @cell, ptr %a
  call void @clear(ptr %a, i1 false)
  %p = load ptr, ptr %a
  %r = load i32, ptr %p
  ret i32 %r
}

; Half of a pointer cannot cross.
define internal void @copy_half(ptr %p) {
  call void @llvm.memcpy(ptr @sink, ptr %p, i32 4, i1 false)
  ret void
}
; CHECK-LABEL: define i32 @half(
; CHECK: @copy_half(ptr %a)
define i32 @half(i32 %x) {
  %a = alloca ptr
  store ptr @cell, ptr %a
  call void @copy_half(ptr %a)
  %p = load ptr, ptr %a
  %r = load i32, ptr %p
  ret i32 %r
}

; A field with no one type does not hold its neighbour.
define internal i32 @beside_pun(ptr %p) {
  %n = load i64, ptr %p
  store i64 %n, ptr @sink
  %q = load ptr, ptr %p
  %v = load i32, ptr %q
  %s = getelementptr i8, ptr %p, i32 8
  %w = load i32, ptr %s
  %r = add i32 %v, %w
  ret i32 %r
}
; CHECK-LABEL: define i32 @neighbour(
; CHECK: @beside_pun.sroa(ptr {{.*}}, i32 %x)
define i32 @neighbour(i32 %x) {
  %a = alloca [2 x ptr]
  store ptr @cell, ptr %a
  %f = getelementptr i8, ptr %a, i32 8
  store i32 %x, ptr %f
  %r = call i32 @beside_pun(ptr %a)
  ret i32 %r
}

; A pointer that the callee copies out of a byval parameter stays a pointer.
@target = global ptr null
define internal void @publish(ptr byval(ptr) align 8 %p) {
  call void @llvm.memcpy(ptr @target, ptr %p, i32 8, i1 false)
  ret void
}
; CHECK-LABEL: define i32 @published(
; CHECK-NEXT: @publish.sroa(ptr {{.*}}@cell)
define i32 @published(i32 %x) {
  %a = alloca ptr
  store ptr @cell, ptr %a
  call void @publish(ptr byval(ptr) align 8 %a)
  %p = load ptr, ptr @target
  %r = load i32, ptr %p
  ret i32 %r
}
