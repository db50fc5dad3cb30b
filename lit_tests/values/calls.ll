; Arguments are followed into functions whose callers are all known, and results out of exact definitions.
; RUN: %opt -passes='print<ferrule-values>' -disable-output %s 2>&1 | FileCheck %s --match-full-lines

; CHECK:       function @double
; CHECK-NEXT:    result is in [2, 4] with bits 0x1 clear
; CHECK-NEXT:    %x is in [1, 2]
; CHECK-NEXT:    block %entry
; CHECK-NEXT:      %twice is in [2, 4] with bits 0x1 clear
define internal i32 @double(i32 %x) {
entry:
  %twice = shl i32 %x, 1
  ret i32 %twice
}

; CHECK-NEXT:  function @visible
; CHECK-NEXT:    result is in [0, 3]
; CHECK-NEXT:    %x is unknown
; CHECK-NEXT:    block %entry
; CHECK-NEXT:      %low is in [0, 3]
define i32 @visible(i32 %x) {
entry:
  %low = and i32 %x, 3
  ret i32 %low
}

; CHECK-NEXT:  function @replaceable
; CHECK-NEXT:    result is unknown
; CHECK-NEXT:    block %entry
define weak i32 @replaceable() {
entry:
  ret i32 1
}

; CHECK-NEXT:  function @pair
; CHECK-NEXT:    result field 0 is in [1, 4]
; CHECK-NEXT:    result field 1 is false
; CHECK-NEXT:    %x is in [0, 3]
; CHECK-NEXT:    block %entry
; CHECK-NEXT:      %sum field 0 is in [1, 4]
; CHECK-NEXT:      %sum field 1 is false
define internal { i32, i1 } @pair(i32 %x) {
entry:
  %sum = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %x, i32 1)
  ret { i32, i1 } %sum
}

; CHECK-NEXT:  function @uncalled never runs
define internal void @uncalled() {
entry:
  ret void
}

; CHECK-NEXT:  function @caller
; CHECK-NEXT:    block %entry
; CHECK-NEXT:      %a is in [2, 4] with bits 0x1 clear
; CHECK-NEXT:      %b is in [2, 4] with bits 0x1 clear
; CHECK-NEXT:      %c is in [0, 3]
; CHECK-NEXT:      %d is unknown
; CHECK-NEXT:      %e field 0 is in [1, 4]
; CHECK-NEXT:      %e field 1 is false
; CHECK-NEXT:      %wrapped is false
; CHECK-NEXT:      edge to %never never runs
; CHECK-NEXT:    block %never never runs
; CHECK-NEXT:    block %exit
define void @caller() {
entry:
  %a = call i32 @double(i32 1)
  %b = call i32 @double(i32 2)
  %c = call i32 @visible(i32 1)
  %d = call i32 @replaceable()
  %e = call { i32, i1 } @pair(i32 %c)
  %wrapped = extractvalue { i32, i1 } %e, 1
  br i1 %wrapped, label %never, label %exit
never:
  call void @uncalled()
  ret void
exit:
  ret void
}
