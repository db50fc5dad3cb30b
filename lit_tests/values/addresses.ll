; What is known of pointers: whether they can be null, and their low bits.
; RUN: %opt -passes='print<ferrule-values>' -disable-output %s 2>&1 | FileCheck %s --match-full-lines

; CHECK:       function @offsets
; CHECK-NEXT:    %p is aligned to 16
; CHECK-NEXT:    %i is unknown
; CHECK-NEXT:    block %entry
; CHECK-NEXT:      %slot is not null, and aligned to 32
; CHECK-NEXT:      %second is at 4 modulo 32
; CHECK-NEXT:      %some is aligned to 4
; CHECK-NEXT:      %number is in [-9223372036854775804, 9223372036854775780] with bits 0x1b clear with bits 0x4 set
; CHECK-NEXT:      %low is 4
; CHECK-NEXT:      %same is false
define void @offsets(ptr align 16 %p, i64 %i) {
entry:
  %slot = alloca [8 x i32], align 32
  %second = getelementptr inbounds i32, ptr %slot, i64 1
  %some = getelementptr i32, ptr %p, i64 %i
  %number = ptrtoint ptr %second to i64
  %low = and i64 %number, 31
  %same = icmp eq ptr %second, %p
  ret void
}

; CHECK-NEXT:  function @accessed
; CHECK-NEXT:    result is false
; CHECK-NEXT:    %p is unknown
; CHECK-NEXT:    block %entry
; CHECK-NEXT:      at %null, %p is not null
; CHECK-NEXT:      %null is false
define i1 @accessed(ptr %p) {
entry:
  store i8 0, ptr %p
  %null = icmp eq ptr %p, null
  ret i1 %null
}

; CHECK-NEXT:  function @accessed_at_zero
; CHECK-NEXT:    result is unknown
; CHECK-NEXT:    %p is unknown
; CHECK-NEXT:    block %entry
; CHECK-NEXT:      %null is unknown
define i1 @accessed_at_zero(ptr %p) null_pointer_is_valid {
entry:
  store i8 0, ptr %p
  %null = icmp eq ptr %p, null
  ret i1 %null
}

; CHECK-NEXT:  function @assumed
; CHECK-NEXT:    result is at 8 modulo 64
; CHECK-NEXT:    %p is unknown
; CHECK-NEXT:    block %entry
; CHECK-NEXT:      at %next, %p is aligned to 64
; CHECK-NEXT:      %next is at 8 modulo 64
define ptr @assumed(ptr %p) {
entry:
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 64) ]
  %next = getelementptr i8, ptr %p, i64 8
  ret ptr %next
}
