; What branches, switches, selects and assumptions say of a value where it is used.
; RUN: %opt -passes='print<ferrule-values>' -disable-output %s 2>&1 | FileCheck %s --match-full-lines

declare void @use(i32)

; The example of src/analysis/values/build/mod.rs.
; CHECK:       function @example
; CHECK-NEXT:    %x is unknown
; CHECK-NEXT:    block %entry
; CHECK-NEXT:      %low is in [0, 15]
; CHECK-NEXT:      %small is unknown
; CHECK-NEXT:    block %then
; CHECK-NEXT:      at %next, %low is in [0, 3]
; CHECK-NEXT:      %next is in [1, 4]
; CHECK-NEXT:    block %else
; CHECK-NEXT:      at call, %low is in [4, 15]
define void @example(i32 %x) {
entry:
  %low = and i32 %x, 15
  %small = icmp ult i32 %low, 4
  br i1 %small, label %then, label %else
then:
  %next = add i32 %low, 1
  ret void
else:
  call void @use(i32 %low)
  ret void
}

; CHECK-NEXT:  function @through_logic_and_arithmetic
; CHECK-NEXT:    result is unknown
; CHECK-NEXT:    %x is unknown
; CHECK-NEXT:    block %entry
; CHECK-NEXT:      %moved is unknown
; CHECK-NEXT:      %near is unknown
; CHECK-NEXT:      %bit is in [0, 1]
; CHECK-NEXT:      %even is unknown
; CHECK-NEXT:      %both is unknown
; CHECK-NEXT:    block %then
; CHECK-NEXT:      at ret, %x is in [10, 14] with bits 0x1 clear
; CHECK-NEXT:    block %else
define i32 @through_logic_and_arithmetic(i32 %x) {
entry:
  %moved = sub i32 %x, 10
  %near = icmp ult i32 %moved, 5
  %bit = and i32 %x, 1
  %even = icmp eq i32 %bit, 0
  %both = select i1 %near, i1 %even, i1 false
  br i1 %both, label %then, label %else
then:
  ret i32 %x
else:
  ret i32 %x
}

; CHECK-NEXT:  function @repeated
; CHECK-NEXT:    %a is unknown
; CHECK-NEXT:    %b is unknown
; CHECK-NEXT:    block %entry
; CHECK-NEXT:      %less is unknown
; CHECK-NEXT:    block %then
; CHECK-NEXT:      %equal is false
; CHECK-NEXT:      edge to %never never runs
; CHECK-NEXT:    block %never never runs
; CHECK-NEXT:    block %exit
define void @repeated(i32 %a, i32 %b) {
entry:
  %less = icmp slt i32 %a, %b
  br i1 %less, label %then, label %exit
then:
  %equal = icmp eq i32 %a, %b
  br i1 %equal, label %never, label %exit
never:
  ret void
exit:
  ret void
}

; CHECK-NEXT:  function @cases
; CHECK-NEXT:    %x is in [0, 7]
; CHECK-NEXT:    block %entry
; CHECK-NEXT:      edge to %never never runs
; CHECK-NEXT:    block %low
; CHECK-NEXT:      at call, %x is in [0, 1]
; CHECK-NEXT:    block %rest
; CHECK-NEXT:      at call, %x is in [2, 7]
; CHECK-NEXT:    block %never never runs
define void @cases(i32 range(i32 0, 8) %x) {
entry:
  switch i32 %x, label %rest [ i32 1, label %low
                               i32 0, label %low
                               i32 9, label %never ]
low:
  call void @use(i32 %x)
  ret void
rest:
  call void @use(i32 %x)
  ret void
never:
  ret void
}

; CHECK-NEXT:  function @chosen
; CHECK-NEXT:    %x is unknown
; CHECK-NEXT:    %may_be_undef is unknown
; CHECK-NEXT:    block %entry
; CHECK-NEXT:      %small is unknown
; CHECK-NEXT:      %clamped is in [0, 10]
; CHECK-NEXT:      %also_small is unknown
; CHECK-NEXT:      %not_clamped is unknown
define void @chosen(i32 noundef %x, i32 %may_be_undef) {
entry:
  %small = icmp ult i32 %x, 10
  %clamped = select i1 %small, i32 %x, i32 10
  %also_small = icmp ult i32 %may_be_undef, 10
  %not_clamped = select i1 %also_small, i32 %may_be_undef, i32 10
  ret void
}

; CHECK-NEXT:  function @assumed
; CHECK-NEXT:    %x is unknown
; CHECK-NEXT:    block %entry
; CHECK-NEXT:      %positive is unknown
; CHECK-NEXT:      at call, %x is in [1, 2147483647]
define void @assumed(i32 %x) {
entry:
  call void @use(i32 %x)
  %positive = icmp sgt i32 %x, 0
  call void @llvm.assume(i1 %positive)
  call void @use(i32 %x)
  ret void
}
