; A value that may be undef gives a user a constant, or nothing.
; RUN: %opt -passes='print<ferrule-values>' -disable-output %s 2>&1 | FileCheck %s --match-full-lines

; CHECK:       function @constant
; CHECK-NEXT:    %c is unknown
; CHECK-NEXT:    block %entry
; CHECK-NEXT:    block %set
; CHECK-NEXT:    block %join
; CHECK-NEXT:      %seven is 7, or undef
; CHECK-NEXT:      %never is undef
; CHECK-NEXT:      %eight is 8
define void @constant(i1 %c) {
entry:
  br i1 %c, label %set, label %join
set:
  br label %join
join:
  %seven = phi i32 [ undef, %entry ], [ 7, %set ]
  %never = phi i32 [ undef, %entry ], [ undef, %set ]
  %eight = add i32 %seven, 1
  ret void
}

; CHECK-NEXT:  function @range
; CHECK-NEXT:    %c is unknown
; CHECK-NEXT:    %digit is in [0, 9]
; CHECK-NEXT:    block %entry
; CHECK-NEXT:    block %set
; CHECK-NEXT:    block %join
; CHECK-NEXT:      %maybe is in [0, 9], or undef
; CHECK-NEXT:      %small is true, or undef
; CHECK-NEXT:      %next is unknown
define void @range(i1 %c, i32 range(i32 0, 10) %digit) {
entry:
  br i1 %c, label %set, label %join
set:
  br label %join
join:
  %maybe = phi i32 [ undef, %entry ], [ %digit, %set ]
  %small = icmp ult i32 %maybe, 10
  %next = add i32 %maybe, 1
  ret void
}

; CHECK-NEXT:  function @branch
; CHECK-NEXT:    block %entry
; CHECK-NEXT:      edge to %yes never runs
; CHECK-NEXT:      edge to %no never runs
; CHECK-NEXT:    block %yes never runs
; CHECK-NEXT:    block %no never runs
define void @branch() {
entry:
  br i1 undef, label %yes, label %no
yes:
  ret void
no:
  ret void
}
