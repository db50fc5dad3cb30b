; A loop's values are widened to the constants that they are compared with, and then narrowed.
; RUN: %opt -passes='print<ferrule-values>' -disable-output %s 2>&1 | FileCheck %s --match-full-lines

; The example of src/analysis/values/solve/mod.rs.
; CHECK:       function @widened
; CHECK-NEXT:    block %entry
; CHECK-NEXT:    block %loop
; CHECK-NEXT:      %i is in [0, 99]
; CHECK-NEXT:      %next is in [1, 100]
; CHECK-NEXT:      %more is unknown
; CHECK-NEXT:    block %exit
define void @widened() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 100
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Its variation. The edge to %never is open after widening, and is closed again.
; CHECK-NEXT:  function @narrowed
; CHECK-NEXT:    %limit is in [0, 255]
; CHECK-NEXT:    block %entry
; CHECK-NEXT:    block %loop
; CHECK-NEXT:      %i is in [0, 254]
; CHECK-NEXT:      %next is in [1, 255]
; CHECK-NEXT:      %more is unknown
; CHECK-NEXT:    block %exit
; CHECK-NEXT:      %high is 0
; CHECK-NEXT:      %large is false
; CHECK-NEXT:      edge to %never never runs
; CHECK-NEXT:    block %never never runs
; CHECK-NEXT:    block %done
define void @narrowed(i32 range(i32 0, 256) %limit) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %limit
  br i1 %more, label %loop, label %exit
exit:
  %high = lshr i32 %i, 8
  %large = icmp ne i32 %high, 0
  br i1 %large, label %never, label %done
never:
  ret void
done:
  ret void
}

; The example of docs/sccp.md.
; CHECK-NEXT:  function @stride
; CHECK-NEXT:    %c is unknown
; CHECK-NEXT:    %more is unknown
; CHECK-NEXT:    block %entry
; CHECK-NEXT:    block %loop
; CHECK-NEXT:      %offset is in [2, 4294967294] and 2 modulo 3
; CHECK-NEXT:      %channel is 2
; CHECK-NEXT:      %step is in [6, 9] and 0 modulo 3
; CHECK-NEXT:      %next is in [8, 4294967294] and 2 modulo 3
; CHECK-NEXT:    block %exit
define void @stride(i1 %c, i1 %more) {
entry:
  br label %loop
loop:
  %offset = phi i32 [ 2, %entry ], [ %next, %loop ]
  %channel = urem i32 %offset, 3
  %step = select i1 %c, i32 6, i32 9
  %next = add nuw i32 %offset, %step
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; What is no counter may settle by itself.
; CHECK-NEXT:  function @settles
; CHECK-NEXT:    %more is unknown
; CHECK-NEXT:    block %entry
; CHECK-NEXT:    block %loop
; CHECK-NEXT:      %side is in [4, 5]
; CHECK-NEXT:      %other is in [4, 5]
; CHECK-NEXT:    block %exit
define void @settles(i1 %more) {
entry:
  br label %loop
loop:
  %side = phi i32 [ 4, %entry ], [ %other, %loop ]
  %other = xor i32 %side, 1
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
