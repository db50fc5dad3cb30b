; What is known of an address: whether it can be null, and its low bits.
; RUN: %opt -passes=ferrule-sccp -S %s | FileCheck %s
target datalayout = "p1:32:32-p2:64:64:64:8-p3:8:8"
declare void @use(...)

; None of these accesses needs an object at the pointer.
; CHECK-LABEL: @accessed(
; CHECK: @use(i1 false, i1 %volatile.null, i1 %empty.null, i1 %far.null, i1 %other.null, i1 %stored.null)
define void @accessed(ptr %plain, ptr %volatile, ptr %empty, ptr %far, ptr addrspace(1) %other, ptr %stored, i64 %i) {
  store ptr %stored, ptr %plain
  load volatile i8, ptr %volatile
  load [0 x i8], ptr %empty
  %at = getelementptr i8, ptr %far, i64 %i
  load i8, ptr %at
  load i8, ptr addrspace(1) %other
  %plain.null = icmp eq ptr %plain, null
  %volatile.null = icmp eq ptr %volatile, null
  %empty.null = icmp eq ptr %empty, null
  %far.null = icmp eq ptr %far, null
  %other.null = icmp eq ptr addrspace(1) %other, null
  %stored.null = icmp eq ptr %stored, null
  call void (...) @use(i1 %plain.null, i1 %volatile.null, i1 %empty.null, i1 %far.null, i1 %other.null, i1 %stored.null)
  ret void
}

; An object may lie at address zero.
; CHECK-LABEL: @null_is_valid(
; CHECK: @use(i1 %p.null, i1 %at.null)
define void @null_is_valid(ptr %p, ptr nonnull %q, i64 %i) null_pointer_is_valid {
  load i8, ptr %p
  %at = getelementptr inbounds i8, ptr %q, i64 %i
  %p.null = icmp eq ptr %p, null
  %at.null = icmp eq ptr %at, null
  call void (...) @use(i1 %p.null, i1 %at.null)
  ret void
}

; An offset keeps clear of null only if its base does, and it stays in an object of space 0 or does not wrap.
; CHECK-LABEL: @offsets(
; CHECK: @use(i1 false, i1 false, i1 %wraps.null, i1 %other.null, i1 %unknown.null)
define void @offsets(ptr nonnull %p, ptr addrspace(1) nonnull %q, ptr align 2 %r, i64 %i) {
  %inside = getelementptr inbounds i8, ptr %p, i64 %i
  %above = getelementptr nuw i8, ptr addrspace(1) %q, i64 %i
  %wraps = getelementptr i8, ptr %p, i64 %i
  %other = getelementptr inbounds i8, ptr addrspace(1) %q, i64 %i
  %unknown = getelementptr inbounds nuw i8, ptr %r, i64 %i
  %inside.null = icmp eq ptr %inside, null
  %above.null = icmp eq ptr addrspace(1) %above, null
  %wraps.null = icmp eq ptr %wraps, null
  %other.null = icmp eq ptr addrspace(1) %other, null
  %unknown.null = icmp eq ptr %unknown, null
  call void (...) @use(i1 %inside.null, i1 %above.null, i1 %wraps.null, i1 %other.null, i1 %unknown.null)
  ret void
}

; An index of 8 bits carries nothing into the bits above it.
; CHECK-LABEL: @narrow_index(
; CHECK: @use(i8 -1, i10 %more)
define void @narrow_index(ptr addrspace(2) align 1024 %p) {
  %at = getelementptr i8, ptr addrspace(2) %p, i8 -1
  %low = ptrtoint ptr addrspace(2) %at to i8
  %more = ptrtoint ptr addrspace(2) %at to i10
  call void (...) @use(i8 %low, i10 %more)
  ret void
}

; Two pointers that are not null may be equal, and so may one that can be null and null.
; CHECK-LABEL: @compared(
; CHECK: @use(i1 false, i1 true, i1 %both, i1 %left, i1 %right, i1 %named, i1 %order)
define void @compared(ptr nonnull align 4 %p, ptr nonnull %q, ptr align 4 %r) {
  %odd = getelementptr i8, ptr %r, i64 1
  %same = icmp eq ptr %p, %odd
  %differ = icmp ne ptr null, %p
  %both = icmp eq ptr %p, %q
  %left = icmp eq ptr %r, null
  %right = icmp eq ptr null, %r
  %named = icmp eq ptr %q, @use
  %order = icmp ult ptr %p, %odd
  call void (...) @use(i1 %same, i1 %differ, i1 %both, i1 %left, i1 %right, i1 %named, i1 %order)
  ret void
}

; Only a pointer that is unequal to null, or above it, is not null.
; CHECK-LABEL: @tested(
; CHECK: @use(i1 false, i1 %q.null, i1 %r.null, i1 %s.null)
; CHECK-NEXT: store i8 0, ptr %q, align 1{{$}}
define void @tested(ptr %p, ptr %q, ptr %r, ptr %s, ptr nonnull align 16 %other) {
  %above = icmp ugt ptr %p, null
  call void @llvm.assume(i1 %above)
  %differs = icmp ne ptr %q, %other
  call void @llvm.assume(i1 %differs)
  %at_least = icmp sge ptr %r, null
  call void @llvm.assume(i1 %at_least)
  %unnamed = icmp ne ptr %s, @use
  call void @llvm.assume(i1 %unnamed)
  %p.null = icmp eq ptr %p, null
  %q.null = icmp eq ptr %q, null
  %r.null = icmp eq ptr %r, null
  %s.null = icmp eq ptr %s, null
  call void (...) @use(i1 %p.null, i1 %q.null, i1 %r.null, i1 %s.null)
  store i8 0, ptr %q
  ret void
}

; The low half of an address that is not null may be zero.
; CHECK-LABEL: @to_integer(
; CHECK: @use(i1 false, i1 %half.zero)
define void @to_integer(ptr nonnull %p) {
  %whole = ptrtoint ptr %p to i64
  %half = ptrtoint ptr %p to i32
  %whole.zero = icmp eq i64 %whole, 0
  %half.zero = icmp eq i32 %half, 0
  call void (...) @use(i1 %whole.zero, i1 %half.zero)
  ret void
}

; Nor need the low part of an integer that is not zero be other than null.
; CHECK-LABEL: @from_integer(
; CHECK: @use(i1 false, i1 %cut.null, i1 %small.null, i1 %byte.null)
define void @from_integer(i64 range(i64 1, 0) %x, i64 range(i64 0, 9) %y, i64 %z) {
  %high = shl i64 %z, 9
  %bit = or i64 %high, 256
  %whole = inttoptr i64 %x to ptr
  %cut = inttoptr i64 %x to ptr addrspace(1)
  %small = inttoptr i64 %y to ptr
  %byte = inttoptr i64 %bit to ptr addrspace(3)
  %whole.null = icmp eq ptr %whole, null
  %cut.null = icmp eq ptr addrspace(1) %cut, null
  %small.null = icmp eq ptr %small, null
  %byte.null = icmp eq ptr addrspace(3) %byte, null
  call void (...) @use(i1 %whole.null, i1 %cut.null, i1 %small.null, i1 %byte.null)
  ret void
}

; A bit stays set only if the mask has it too, and masking may give null.
; CHECK-LABEL: @masked(
; CHECK: @use(i3 %unknown.low, i1 %null)
define void @masked(ptr align 8 %p, ptr nonnull %q, i64 %mask) {
  %at = getelementptr i8, ptr %p, i64 3
  %unknown = call ptr @llvm.ptrmask(ptr %at, i64 %mask)
  %down = call ptr @llvm.ptrmask(ptr %q, i64 -16)
  %unknown.low = ptrtoint ptr %unknown to i3
  %null = icmp eq ptr %down, null
  call void (...) @use(i3 %unknown.low, i1 %null)
  ret void
}

; A vector of pointers has no one address, and a wide integer has no bits.
; CHECK-LABEL: @not_addresses(
; CHECK: @use(<2 x ptr> %lanes, <2 x i64> %numbers, i128 %wide)
define void @not_addresses(ptr align 8 %p, <2 x i64> %i) {
  %lanes = getelementptr i64, ptr %p, <2 x i64> %i
  %numbers = ptrtoint <2 x ptr> %lanes to <2 x i64>
  %wide = ptrtoint ptr %p to i128
  call void (...) @use(<2 x ptr> %lanes, <2 x i64> %numbers, i128 %wide)
  ret void
}

; A stated alignment is never lowered, and a merge has the lesser of two.
; CHECK-LABEL: @alignments(
; CHECK: store i8 0, ptr %p, align 16
; CHECK: @use(i1 %null)
; CHECK: store i8 0, ptr %either, align 4
define void @alignments(i1 %c, ptr align 4 %p, ptr nonnull align 32 %q, ptr align 4 %r) {
  store i8 0, ptr %p, align 16
  %either = select i1 %c, ptr %q, ptr %r
  %null = icmp eq ptr %either, null
  call void (...) @use(i1 %null)
  store i8 0, ptr %either
  ret void
}
