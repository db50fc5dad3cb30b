; The caller loads and stores slots whether or not the callee would have, so they must lie in the object.
; RUN: %opt -passes='ferrule-sroa<no-inline>' -S %s -o %t && FileCheck %s < %t
; RUN: %same %s %t
target triple = "nvptx64-nvidia-cuda"

define i32 @second(ptr %p, i1 %c) {
  br i1 %c, label %read, label %skip
read:
  %q = getelementptr i8, ptr %p, i32 4
  %r = load i32, ptr %q
  ret i32 %r
skip:
  ret i32 0
}

; The last byte of the slot is the object's last.
; CHECK-LABEL: define i32 @fits(
; CHECK-NOT: alloca
; CHECK: @second.sroa(
define i32 @fits(i32 %x) {
  %a = alloca [2 x i32]
  call void @llvm.memset(ptr %a, i8 1, i32 8, i1 false)
  %c = trunc i32 %x to i1
  %r = call i32 @second(ptr %a, i1 %c)
  ret i32 %r
}

; It is one byte short.
; CHECK-LABEL: define i32 @too_small(
; CHECK: @second(ptr %a,
define i32 @too_small(i32 %x) {
  %a = alloca [7 x i8]
  %r = call i32 @second(ptr %a, i1 false)
  ret i32 %r
}

; The offset of the argument counts.
; CHECK-LABEL: define i32 @too_late(
; CHECK: @second(ptr %b,
define i32 @too_late(i32 %x) {
  %a = alloca [2 x i32]
  call void @llvm.memset(ptr %a, i8 1, i32 8, i1 false)
  %b = getelementptr i8, ptr %a, i32 1
  %r = call i32 @second(ptr %b, i1 false)
  ret i32 %r
}

; The argument lies before the object.
; CHECK-LABEL: define i32 @too_early(
; CHECK: @second(ptr %b,
define i32 @too_early(i32 %x) {
  %a = alloca [2 x i32]
  call void @llvm.memset(ptr %a, i8 1, i32 8, i1 false)
  %b = getelementptr i8, ptr %a, i32 -8
  %r = call i32 @second(ptr %b, i1 false)
  ret i32 %r
}

; A link of a chain knows no more than its callers allow.
; CHECK-LABEL: define internal i32 @relay(ptr %p,
; CHECK-NEXT: @second(ptr %p,
define internal i32 @relay(ptr %p, i1 %c) {
  %r = call i32 @second(ptr %p, i1 %c)
  ret i32 %r
}
; CHECK-LABEL: define i32 @too_small_above(
; CHECK: @relay(ptr {{.*}}%a,
define i32 @too_small_above(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %r = call i32 @relay(ptr %a, i1 false)
  ret i32 %r
}

; The size of the object is known only at run time.
; CHECK-LABEL: define i32 @dynamic(
; CHECK: @second(ptr %a,
define i32 @dynamic(i32 %x) {
  %i = and i32 %x, 3
  %n = add i32 %i, 1
  %a = alloca i32, i32 %n
  %r = call i32 @second(ptr %a, i1 false)
  ret i32 %r
}

; An alloca in a later block is not followed.
; CHECK-LABEL: define i32 @late_alloca(
; CHECK: @second(ptr %a,
define i32 @late_alloca(i32 %x) {
  br label %later
later:
  %a = alloca [2 x i32]
  call void @llvm.memset(ptr %a, i8 1, i32 8, i1 false)
  %r = call i32 @second(ptr %a, i1 true)
  ret i32 %r
}

; The last word of the first 1024 bytes crosses, and the one after it does not.
; CHECK-LABEL: define internal i32 @far.sroa(ptr %p, i32 %{{[0-9]+}})
; CHECK-NEXT: getelementptr {{.*}} 1024
; CHECK-NEXT: load
define internal i32 @far(ptr %p) {
  %q = getelementptr i8, ptr %p, i32 1020
  %s = getelementptr i8, ptr %p, i32 1024
  %v = load i32, ptr %q
  %w = load i32, ptr %s
  %r = sub i32 %v, %w
  ret i32 %r
}
; CHECK-LABEL: define i32 @window(
; CHECK: @far.sroa(ptr {{.*}}%a, i32 %x)
define i32 @window(i32 %x) {
  %a = alloca [257 x i32]
  %q = getelementptr i8, ptr %a, i32 1020
  %s = getelementptr i8, ptr %a, i32 1024
  store i32 %x, ptr %q
  store i32 5, ptr %s
  %r = call i32 @far(ptr %a)
  ret i32 %r
}

; An object that stays in memory is loaded and stored with the alignment that it has in every call.
define internal void @churn(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p, align 1
  %w = add i32 %v, %i
  store i32 %w, ptr %p, align 1
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
; CHECK-LABEL: define i32 @aligned(
; CHECK: @churn.sroa(
; CHECK: %b = getelementptr
; CHECK-NEXT: load i32, ptr %b, align 2
; CHECK-NEXT: @churn.sroa(
; CHECK: store i32 {{.*}}, ptr %b, align 2
define i32 @aligned(i32 %x) {
  %a = alloca [8 x i32], align 16
  call void @llvm.memset(ptr %a, i8 1, i32 32, i1 true)
  %c = trunc i32 %x to i1
  br i1 %c, label %again, label %filled
again:
  call void @llvm.memset(ptr %a, i8 2, i32 32, i1 true)
  br label %filled
filled:
  call void @churn(ptr %a, i32 5)
  %b = getelementptr i8, ptr %a, i32 6
  call void @churn(ptr %b, i32 5)
  %i = and i32 %x, 7
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  %r = load i32, ptr %p
  ret i32 %r
}

; The least alignment holds whichever call comes first. Twelve bytes after four-byte alignment is no better.
define internal i32 @weigh(ptr %p) {
  %v = load i32, ptr %p, align 1
  %w = load i32, ptr %p, align 1
  %v1 = load i32, ptr %p, align 1
  %v2 = load i32, ptr %p, align 1
  %r = add i32 %v, %w
  ret i32 %r
}
; CHECK-LABEL: define i32 @least_first(
; CHECK: load i32, ptr %b, align 4
; CHECK-NEXT: @weigh.sroa(
define i32 @least_first(i32 %x) {
  %a = alloca [8 x i32], align 4
  %d = alloca [8 x i32], align 16
  call void @llvm.memset(ptr %a, i8 1, i32 32, i1 false)
  call void @llvm.memset(ptr %d, i8 2, i32 32, i1 false)
  %i = and i32 %x, 7
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  %q = getelementptr inbounds i32, ptr %d, i32 %i
  store i32 3, ptr %p
  store i32 4, ptr %q
  %b = getelementptr i8, ptr %a, i32 12
  %v = call i32 @weigh(ptr %b)
  %w = call i32 @weigh(ptr %d)
  %r = add i32 %v, %w
  ret i32 %r
}

; A link knows the alignment that its callers have, and a slot's offset lowers it.
define internal i32 @two_fields(ptr %p) {
  %q = getelementptr i8, ptr %p, i32 6
  %v = load i32, ptr %q, align 1
  %w = load i32, ptr %q, align 1
  %r = add i32 %v, %w
  ret i32 %r
}
; CHECK-LABEL: define internal i32 @pinning_link(
; CHECK: load i32, ptr %{{.*}}, align 2
; CHECK-NEXT: @two_fields.sroa(
; CHECK: load i32, ptr %p, align 4
; CHECK-NEXT: @three_loads.sroa(
define internal i32 @pinning_link(ptr %p) {
  %q = getelementptr i8, ptr %p, i32 6
  store volatile i8 5, ptr %q
  %r = call i32 @two_fields(ptr %p)
  %v = call i32 @three_loads(ptr %p)
  %w = add i32 %r, %v
  ret i32 %w
}
define internal i32 @three_loads(ptr %p) {
  %v = load i32, ptr %p
  %w = load i32, ptr %p
  %r = add i32 %v, %w
  ret i32 %r
}
define i32 @through_link(i32 %x) {
  %a = alloca [4 x i32], align 4
  call void @llvm.memset(ptr %a, i8 1, i32 16, i1 false)
  store volatile i32 %x, ptr %a
  %r = call i32 @pinning_link(ptr %a)
  ret i32 %r
}

; An unused pointer may point anywhere.
define internal i32 @ignore(ptr %p) {
  ret i32 1
}
; CHECK-LABEL: define i32 @outside(
; CHECK-NEXT: @ignore.sroa()
define i32 @outside(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %b = getelementptr i8, ptr %a, i32 8
  %r = call i32 @ignore(ptr %b)
  ret i32 %r
}
