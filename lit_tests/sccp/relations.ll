; Relations between values decide checks. Each function is followed by one that differs a little, and keeps its check.
; RUN: %opt -passes=ferrule-ipsccp -S %s | FileCheck %s --implicit-check-not='call void @fail'

declare void @fail() noreturn

; CHECK-LABEL: define void @chunks(
define void @chunks(i64 %i, i64 %n) {
entry:
  %chunks = lshr i64 %n, 2
  %more = icmp ult i64 %i, %chunks
  br i1 %more, label %then, label %outthen
outthen:
  ret void
then:
  %at = shl i64 %i, 2
  %last = add i64 %at, 3
  %ok = icmp ult i64 %last, %n
  br i1 %ok, label %passed, label %failed
failed:
  call void @fail()
  unreachable
passed:
  ret void
}

; CHECK-LABEL: define void @not_chunks(
; CHECK: call void @fail()
define void @not_chunks(i64 %i, i64 %n) {
entry:
  %chunks = lshr i64 %n, 2
  %more = icmp ult i64 %i, %chunks
  br i1 %more, label %then, label %outthen
outthen:
  ret void
then:
  %at = shl i64 %i, 2
  %last = add i64 %at, 4
  %ok = icmp ult i64 %last, %n
  br i1 %ok, label %passed, label %failed
failed:
  call void @fail()
  unreachable
passed:
  ret void
}

; The sum cannot wrap, since it is at most %n.
; CHECK-LABEL: define void @clamped(
define void @clamped(i64 %at, i64 %want, i64 %n) {
entry:
  %inside = icmp ule i64 %at, %n
  br i1 %inside, label %then, label %outthen
outthen:
  ret void
then:
  %left = sub i64 %n, %at
  %count = call i64 @llvm.umin(i64 %left, i64 %want)
  %end = add i64 %at, %count
  %ordered = icmp uge i64 %end, %at
  %within = icmp ule i64 %end, %n
  %ok = and i1 %ordered, %within
  br i1 %ok, label %passed, label %failed
failed:
  call void @fail()
  unreachable
passed:
  ret void
}

; The difference may wrap.
; CHECK-LABEL: define void @not_clamped(
; CHECK: call void @fail()
define void @not_clamped(i64 %at, i64 %want, i64 %n) {
entry:
  %inside = icmp ule i64 %want, %n
  br i1 %inside, label %then, label %outthen
outthen:
  ret void
then:
  %left = sub i64 %n, %at
  %count = call i64 @llvm.umin(i64 %left, i64 %want)
  %end = add i64 %at, %count
  %ordered = icmp uge i64 %end, %at
  %within = icmp ule i64 %end, %n
  %ok = and i1 %ordered, %within
  br i1 %ok, label %passed, label %failed
failed:
  call void @fail()
  unreachable
passed:
  ret void
}

; CHECK-LABEL: define void @no_wrap(
define void @no_wrap(i64 %a, i64 %b, i64 %n) {
entry:
  %sum = add nuw i64 %a, %b
  %small = icmp ult i64 %sum, %n
  br i1 %small, label %then, label %outthen
outthen:
  ret void
then:
  %ok = icmp ult i64 %a, %n
  br i1 %ok, label %passed, label %failed
failed:
  call void @fail()
  unreachable
passed:
  ret void
}

; CHECK-LABEL: define void @not_no_wrap(
; CHECK: call void @fail()
define void @not_no_wrap(i64 %a, i64 %b, i64 %n) {
entry:
  %sum = add nsw i64 %a, %b
  %small = icmp ult i64 %sum, %n
  br i1 %small, label %then, label %outthen
outthen:
  ret void
then:
  %ok = icmp ult i64 %a, %n
  br i1 %ok, label %passed, label %failed
failed:
  call void @fail()
  unreachable
passed:
  ret void
}

; CHECK-LABEL: define void @signed_index(
define void @signed_index(i32 %i, i32 %n) {
entry:
  %low = icmp sge i32 %i, 0
  %high = icmp slt i32 %i, %n
  %both = select i1 %low, i1 %high, i1 false
  br i1 %both, label %then, label %outthen
outthen:
  ret void
then:
  %index = sext i32 %i to i64
  %size = sext i32 %n to i64
  %ok = icmp ult i64 %index, %size
  br i1 %ok, label %passed, label %failed
failed:
  call void @fail()
  unreachable
passed:
  ret void
}

; CHECK-LABEL: define void @not_signed_index(
; CHECK: call void @fail()
define void @not_signed_index(i32 %i, i32 %n) {
entry:
  %low = icmp sge i32 %i, -1
  %high = icmp slt i32 %i, %n
  %both = select i1 %low, i1 %high, i1 false
  br i1 %both, label %then, label %outthen
outthen:
  ret void
then:
  %index = sext i32 %i to i64
  %size = sext i32 %n to i64
  %ok = icmp ult i64 %index, %size
  br i1 %ok, label %passed, label %failed
failed:
  call void @fail()
  unreachable
passed:
  ret void
}

; CHECK-LABEL: define void @narrowed(
define void @narrowed(i64 %i, i64 %n) {
entry:
  %small = icmp ult i64 %i, %n
  br i1 %small, label %then, label %outthen
outthen:
  ret void
then:
  %low = trunc i64 %i to i32
  %back = zext i32 %low to i64
  %ok = icmp ult i64 %back, %n
  br i1 %ok, label %passed, label %failed
failed:
  call void @fail()
  unreachable
passed:
  ret void
}

; CHECK-LABEL: define void @not_narrowed(
; CHECK: call void @fail()
define void @not_narrowed(i64 %i, i64 %n) {
entry:
  %small = icmp ult i64 %i, %n
  br i1 %small, label %then, label %outthen
outthen:
  ret void
then:
  %low = trunc i64 %i to i32
  %back = sext i32 %low to i64
  %ok = icmp ult i64 %back, %n
  br i1 %ok, label %passed, label %failed
failed:
  call void @fail()
  unreachable
passed:
  ret void
}

; CHECK-LABEL: define void @maximum(
define void @maximum(i64 %a, i64 %b, i64 %n) {
entry:
  %first = icmp ult i64 %a, %n
  %second = icmp ult i64 %b, %n
  %both = and i1 %first, %second
  br i1 %both, label %then, label %outthen
outthen:
  ret void
then:
  %most = call i64 @llvm.umax(i64 %a, i64 %b)
  %ok = icmp ult i64 %most, %n
  br i1 %ok, label %passed, label %failed
failed:
  call void @fail()
  unreachable
passed:
  ret void
}

; CHECK-LABEL: define void @not_maximum(
; CHECK: call void @fail()
define void @not_maximum(i64 %a, i64 %b, i64 %n) {
entry:
  %first = icmp ult i64 %a, %n
  %second = icmp ult i64 %b, %n
  %both = or i1 %first, %second
  br i1 %both, label %then, label %outthen
outthen:
  ret void
then:
  %most = call i64 @llvm.umax(i64 %a, i64 %b)
  %ok = icmp ult i64 %most, %n
  br i1 %ok, label %passed, label %failed
failed:
  call void @fail()
  unreachable
passed:
  ret void
}

; CHECK-LABEL: define void @remainder(
define void @remainder(i64 %hash, i64 %size, i64 %n) {
entry:
  %fits = icmp ule i64 %size, %n
  br i1 %fits, label %then, label %outthen
outthen:
  ret void
then:
  %slot = urem i64 %hash, %size
  %ok = icmp ult i64 %slot, %n
  br i1 %ok, label %passed, label %failed
failed:
  call void @fail()
  unreachable
passed:
  ret void
}

; CHECK-LABEL: define void @not_remainder(
; CHECK: call void @fail()
define void @not_remainder(i64 %hash, i64 %size, i64 %n) {
entry:
  %fits = icmp ule i64 %size, %n
  br i1 %fits, label %then, label %outthen
outthen:
  ret void
then:
  %slot = and i64 %hash, %size
  %ok = icmp ult i64 %slot, %n
  br i1 %ok, label %passed, label %failed
failed:
  call void @fail()
  unreachable
passed:
  ret void
}

; A signed division rounds a negative number up.
; CHECK-LABEL: define void @quotient(
define void @quotient(i64 %n) {
entry:
  %sign = icmp sge i64 %n, 0
  br i1 %sign, label %then, label %outthen
outthen:
  ret void
then:
  %third = sdiv i64 %n, 3
  %back = mul nsw i64 %third, 3
  %ok = icmp sle i64 %back, %n
  br i1 %ok, label %passed, label %failed
failed:
  call void @fail()
  unreachable
passed:
  ret void
}

; CHECK-LABEL: define void @not_quotient(
; CHECK: call void @fail()
define void @not_quotient(i64 %n) {
entry:
  %sign = icmp sge i64 %n, -1
  br i1 %sign, label %then, label %outthen
outthen:
  ret void
then:
  %third = sdiv i64 %n, 3
  %back = mul nsw i64 %third, 3
  %ok = icmp sle i64 %back, %n
  br i1 %ok, label %passed, label %failed
failed:
  call void @fail()
  unreachable
passed:
  ret void
}

; CHECK-LABEL: define void @ring(
define void @ring(i64 %at, i64 %n) {
entry:
  %inside = icmp ult i64 %at, %n
  br i1 %inside, label %then, label %outthen
outthen:
  ret void
then:
  %more = add i64 %at, 1
  %full = icmp eq i64 %more, %n
  %next = select i1 %full, i64 0, i64 %more
  %ok = icmp ult i64 %next, %n
  br i1 %ok, label %passed, label %failed
failed:
  call void @fail()
  unreachable
passed:
  ret void
}

; CHECK-LABEL: define void @not_ring(
; CHECK: call void @fail()
define void @not_ring(i64 %at, i64 %n) {
entry:
  %inside = icmp ult i64 %at, %n
  br i1 %inside, label %then, label %outthen
outthen:
  ret void
then:
  %more = add i64 %at, 2
  %full = icmp eq i64 %more, %n
  %next = select i1 %full, i64 0, i64 %more
  %ok = icmp ult i64 %next, %n
  br i1 %ok, label %passed, label %failed
failed:
  call void @fail()
  unreachable
passed:
  ret void
}

; An assumption counts from where it stands.
; CHECK-LABEL: define void @assumed(
define void @assumed(i64 %i, i64 %m, i64 %n) {
entry:
  %first = icmp ult i64 %i, %m
  call void @llvm.assume(i1 %first)
  %second = icmp ule i64 %m, %n
  call void @llvm.assume(i1 %second)
  %ok = icmp ult i64 %i, %n
  br i1 %ok, label %passed, label %failed
failed:
  call void @fail()
  unreachable
passed:
  ret void
}

; CHECK-LABEL: define void @not_assumed(
; CHECK: call void @fail()
define void @not_assumed(i64 %i, i64 %m, i64 %n) {
entry:
  %first = icmp ult i64 %i, %m
  call void @llvm.assume(i1 %first)
  %ok = icmp ult i64 %i, %n
  call void @stop_unless(i1 %ok)
  %second = icmp ule i64 %m, %n
  call void @llvm.assume(i1 %second)
  br i1 %ok, label %passed, label %failed
failed:
  call void @fail()
  unreachable
passed:
  ret void
}
declare void @stop_unless(i1)

; The test does not dominate the check.
; CHECK-LABEL: define void @not_dominated(
; CHECK: call void @fail()
define void @not_dominated(i64 %i, i64 %n) {
entry:
  %inside = icmp ult i64 %i, %n
  br i1 %inside, label %join, label %side
side:
  br label %join
join:
  %ok = icmp ule i64 %i, %n
  br i1 %ok, label %passed, label %failed
failed:
  call void @fail()
  unreachable
passed:
  ret void
}

; CHECK-LABEL: define void @truncated(
define void @truncated(i64 %i, i32 %n) {
entry:
  %low = trunc nuw i64 %i to i32
  %small = icmp ult i32 %low, %n
  br i1 %small, label %then, label %outthen
outthen:
  ret void
then:
  %size = zext i32 %n to i64
  %ok = icmp ult i64 %i, %size
  br i1 %ok, label %passed, label %failed
failed:
  call void @fail()
  unreachable
passed:
  ret void
}

; CHECK-LABEL: define void @not_truncated(
; CHECK: call void @fail()
define void @not_truncated(i64 %i, i32 %n) {
entry:
  %low = trunc i64 %i to i32
  %small = icmp ult i32 %low, %n
  br i1 %small, label %then, label %outthen
outthen:
  ret void
then:
  %size = zext i32 %n to i64
  %ok = icmp ult i64 %i, %size
  br i1 %ok, label %passed, label %failed
failed:
  call void @fail()
  unreachable
passed:
  ret void
}

; CHECK-LABEL: define void @disjoint(
define void @disjoint(i64 %a, i64 %b, i64 %n) {
entry:
  %both = or disjoint i64 %a, %b
  %small = icmp ult i64 %both, %n
  br i1 %small, label %then, label %outthen
outthen:
  ret void
then:
  %sum = add i64 %a, %b
  %ok = icmp ult i64 %sum, %n
  br i1 %ok, label %passed, label %failed
failed:
  call void @fail()
  unreachable
passed:
  ret void
}

; CHECK-LABEL: define void @not_disjoint(
; CHECK: call void @fail()
define void @not_disjoint(i64 %a, i64 %b, i64 %n) {
entry:
  %both = or i64 %a, %b
  %small = icmp ult i64 %both, %n
  br i1 %small, label %then, label %outthen
outthen:
  ret void
then:
  %sum = add i64 %a, %b
  %ok = icmp ult i64 %sum, %n
  br i1 %ok, label %passed, label %failed
failed:
  call void @fail()
  unreachable
passed:
  ret void
}

; CHECK-LABEL: define void @previous(
define void @previous(i64 %i, i64 %n) {
entry:
  %inside = icmp ult i64 %i, %n
  %later = icmp uge i64 %i, 2
  %both = and i1 %inside, %later
  br i1 %both, label %then, label %outthen
outthen:
  ret void
then:
  %less = add i64 %i, -2
  %ok = icmp ult i64 %less, %n
  br i1 %ok, label %passed, label %failed
failed:
  call void @fail()
  unreachable
passed:
  ret void
}

; CHECK-LABEL: define void @not_previous(
; CHECK: call void @fail()
define void @not_previous(i64 %i, i64 %n) {
entry:
  %inside = icmp ult i64 %i, %n
  %later = icmp uge i64 %i, 1
  %both = and i1 %inside, %later
  br i1 %both, label %then, label %outthen
outthen:
  ret void
then:
  %less = add i64 %i, -2
  %ok = icmp ult i64 %less, %n
  br i1 %ok, label %passed, label %failed
failed:
  call void @fail()
  unreachable
passed:
  ret void
}

; CHECK-LABEL: define void @addresses(
define void @addresses(ptr %p, ptr %q) {
entry:
  %before = icmp ult ptr %p, %q
  br i1 %before, label %then, label %outthen
outthen:
  ret void
then:
  %a = ptrtoint ptr %p to i64
  %b = ptrtoint ptr %q to i64
  %ok = icmp ult i64 %a, %b
  br i1 %ok, label %passed, label %failed
failed:
  call void @fail()
  unreachable
passed:
  ret void
}

; CHECK-LABEL: define void @not_addresses(
; CHECK: call void @fail()
define void @not_addresses(ptr %p, ptr %q) {
entry:
  %before = icmp ult ptr %p, %q
  br i1 %before, label %then, label %outthen
outthen:
  ret void
then:
  %a = ptrtoint ptr %p to i32
  %b = ptrtoint ptr %q to i32
  %ok = icmp ult i32 %a, %b
  br i1 %ok, label %passed, label %failed
failed:
  call void @fail()
  unreachable
passed:
  ret void
}

; CHECK-LABEL: define void @whole_index(
define void @whole_index(ptr %p, i32 %i, i64 %n) {
entry:
  %wide = zext i32 %i to i64
  %inside = icmp ult i64 %wide, %n
  br i1 %inside, label %then, label %outthen
outthen:
  ret void
then:
  %at = getelementptr nuw i8, ptr %p, i64 %wide
  %end = getelementptr nuw i8, ptr %p, i64 %n
  %ok = icmp ult ptr %at, %end
  br i1 %ok, label %passed, label %failed
failed:
  call void @fail()
  unreachable
passed:
  ret void
}

; A narrow index is extended by its sign.
; CHECK-LABEL: define void @not_whole_index(
; CHECK: call void @fail()
define void @not_whole_index(ptr %p, i32 %i, i64 %n) {
entry:
  %wide = zext i32 %i to i64
  %inside = icmp ult i64 %wide, %n
  br i1 %inside, label %then, label %outthen
outthen:
  ret void
then:
  %at = getelementptr nuw i8, ptr %p, i32 %i
  %end = getelementptr nuw i8, ptr %p, i64 %n
  %ok = icmp ult ptr %at, %end
  br i1 %ok, label %passed, label %failed
failed:
  call void @fail()
  unreachable
passed:
  ret void
}

; CHECK-LABEL: define void @exact(
define void @exact(i64 %n) {
entry:
  %half = lshr exact i64 %n, 1
  %back = shl i64 %half, 1
  %ok = icmp uge i64 %back, %n
  br i1 %ok, label %passed, label %failed
failed:
  call void @fail()
  unreachable
passed:
  ret void
}

; CHECK-LABEL: define void @not_exact(
; CHECK: call void @fail()
define void @not_exact(i64 %n) {
entry:
  %half = lshr i64 %n, 1
  %back = shl i64 %half, 1
  %ok = icmp uge i64 %back, %n
  br i1 %ok, label %passed, label %failed
failed:
  call void @fail()
  unreachable
passed:
  ret void
}
