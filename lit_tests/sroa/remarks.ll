; Each rewrite has a remark, and so has each cause that keeps an object in memory, largest first.
; RUN: %opt -passes=ferrule-sroa -pass-remarks=ferrule -disable-output %s 2>&1 | FileCheck %s --check-prefix=PASSED
; PASSED: unrolled 2 trips over a stack object
; PASSED: 'swap.sroa' works on 2 values in place of the memory behind 2 pointers
; PASSED: 4 of the 12 bytes of a stack object leave memory
; PASSED: inlined a call, which costs less than passing its values
; RUN: %opt -passes=ferrule-sroa -pass-remarks-missed=ferrule -pass-remarks-analysis=ferrule -S %s -o %t 2>&1 \
; RUN:   | FileCheck %s --implicit-check-not=remark
; Past the first ten, they are analysis remarks.
; RUN: %opt -passes=ferrule-sroa -pass-remarks-missed=ferrule -disable-output %s 2>&1 | count 10
; Asking for them changes no code.
; RUN: %opt -passes=ferrule-sroa -S %s | diff - %t
target triple = "nvptx64-nvidia-cuda"
@slot = global ptr null
declare void @unknown(ptr)

define i32 @unrolled(i32 %x) {
entry:
  %a = alloca [2 x i32]
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  store i32 %x, ptr %p
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 2
  br i1 %done, label %exit, label %loop
exit:
  %r = load i32, ptr %a
  ret i32 %r
}

define internal void @swap(ptr %p, ptr %q) {
  %v = load i32, ptr %p
  %w = load i32, ptr %q
  store i32 %w, ptr %p
  store i32 %v, ptr %q
  ret void
}

define i32 @promoted(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %b = alloca i32
  call void @swap(ptr %b, ptr %a)
  %r = load i32, ptr %b
  ret i32 %r
}

; CHECK: remark: {{.*}} 1200 bytes stay in memory, for 1 stack object of 'far': this access lies outside the object, or beyond its first 1024 bytes
define i32 @far() {
  %a = alloca [300 x i32]
  %p = getelementptr i8, ptr %a, i32 1100
  %r = load i32, ptr %p
  ret i32 %r
}

; One cause holds the objects of two functions.
; CHECK: remark: {{.*}} 400 bytes stay in memory, for 2 stack objects of 'first' and others: the address is stored
define internal void @keep(ptr %p) {
  store ptr %p, ptr @slot
  ret void
}

define void @first() {
  %a = alloca [25 x i32]
  call void @keep(ptr %a)
  ret void
}

define void @second() {
  %a = alloca [75 x i32]
  call void @keep(ptr %a)
  ret void
}

; CHECK: remark: {{.*}} 'returned': the address is returned
define ptr @returned() {
  %a = alloca [20 x i32]
  ret ptr %a
}

; CHECK: remark: {{.*}} 'converted': the address becomes an integer
define i64 @converted() {
  %a = alloca [19 x i32]
  %n = ptrtoint ptr %a to i64
  ret i64 %n
}

; CHECK: remark: {{.*}} 'declared': the address goes to 'unknown', whose body is unknown, recursive or must not change
define void @declared() {
  %a = alloca [18 x i32]
  call void @unknown(ptr %a)
  ret void
}

; CHECK: remark: {{.*}} 'indirect': the address goes to the callee, whose body
define void @indirect(ptr %f) {
  %a = alloca [17 x i32]
  call void %f(ptr %a)
  ret void
}

define internal void @again(ptr %p) {
  call void @again(ptr %p)
  ret void
}

; CHECK: remark: {{.*}} 'recursive': the address goes to 'again', which is recursive
define void @recursive() {
  %a = alloca [16 x i32]
  call void @again(ptr %a)
  ret void
}

; CHECK: remark: {{.*}} 2 stack objects of 'chosen': a pointer is chosen among several objects
define i32 @chosen(i1 %c) {
  %a = alloca [8 x i32]
  %b = alloca [7 x i32]
  %p = select i1 %c, ptr %a, ptr %b
  %r = load i32, ptr %p
  ret i32 %r
}

; CHECK: remark: {{.*}} 'other_use': the address is used in a way that is not followed
define { ptr } @other_use() {
  %a = alloca [14 x i32]
  %s = insertvalue { ptr } poison, ptr %a, 0
  ret { ptr } %s
}

; CHECK: remark: {{.*}} 'volatile': this access is volatile or atomic
define i32 @volatile() {
  %a = alloca [13 x i32]
  %r = load volatile i32, ptr %a
  ret i32 %r
}

; CHECK: remark: {{.*}} 'odd': this access cannot be made on values
define void @odd() {
  %a = alloca [12 x i32]
  call void @llvm.memmove(ptr @slot, ptr %a, i32 8, i1 false)
  ret void
}

; CHECK: remark: {{.*}} 'by_value': it is passed by value to 'takes_copy', which needs it in memory
define void @by_value() {
  %a = alloca [11 x i32]
  call void @takes_copy(ptr byval([11 x i32]) %a)
  ret void
}
declare void @takes_copy(ptr byval([11 x i32]))

; CHECK: remark: {{.*}} 'overlaps': 'both' keeps its pointer, since some call passes it other memory or overlapping arguments
define void @overlaps() {
  %a = alloca [10 x i32]
  call void @both(ptr %a, ptr %a)
  ret void
}

define internal void @both(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  ret void
}

; CHECK: remark: {{.*}} 'costly': passing the values to 'rarely' would cost more than its accesses do
define i32 @costly(i1 %c) {
  %a = alloca [9 x i32]
  %r = call i32 @rarely(ptr %a, i1 %c)
  ret i32 %r
}

define internal i32 @rarely(ptr %p, i1 %c) {
  br i1 %c, label %read, label %skip, !prof !{!"branch_weights", i32 1, i32 99}
read:
  %r = load i32, ptr %p
  ret i32 %r
skip:
  ret i32 0
}

; CHECK: remark: {{.*}} 'unknown_length': the place or length of this access is known only at run time
define i32 @unknown_length(i32 %n) {
  %a = alloca [8 x i32]
  call void @llvm.memset(ptr %a, i8 0, i32 %n, i1 false)
  %r = load i32, ptr %a
  ret i32 %r
}

; The cause lies in a callee.
; CHECK: remark: {{.*}} 'indexed': the place or length of this access is known only at run time
define i32 @indexed(i32 %x) {
  %a = alloca [3 x i32]
  store i32 %x, ptr %a
  %f = getelementptr i8, ptr %a, i32 8
  store i32 1, ptr %f
  call void @poke(ptr %a, i32 %x)
  %r = load i32, ptr %f
  ret i32 %r
}

define internal void @poke(ptr %p, i32 %x) {
  %i = and i32 %x, 1
  %q = getelementptr inbounds i32, ptr %p, i32 %i
  store i32 2, ptr %q
  ret void
}

; CHECK: remark: {{.*}} 'exchanged': the address is stored
define void @exchanged() {
  %a = alloca [2 x i32]
  %old = atomicrmw xchg ptr @slot, ptr %a monotonic
  ret void
}

; CHECK: remark: {{.*}} 'spare_bits': this access cannot be made on values
define void @spare_bits() {
  %a = alloca i32
  store i20 1, ptr %a
  ret void
}
