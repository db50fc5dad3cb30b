; Internal variables are followed if only plain loads and stores of their own type reach them.
; RUN: %opt -passes='print<ferrule-values>' -disable-output %s 2>&1 | FileCheck %s --match-full-lines

; CHECK:       variable @state is in [0, 2] with bits 0x1 clear
; CHECK-NEXT:  variable @unchanged is @visible
@state = internal global i32 0
@escapes = internal global i32 0
@visible = global i32 0
@unchanged = internal global ptr @visible
@table = internal constant [2 x i32] [i32 5, i32 6]

; CHECK-NEXT:  function @f
; CHECK-NEXT:    %out is unknown
; CHECK-NEXT:    block %entry
; CHECK-NEXT:      %state is in [0, 2] with bits 0x1 clear
; CHECK-NEXT:      %escapes is unknown
; CHECK-NEXT:      %visible is unknown
; CHECK-NEXT:      %unchanged is @visible
; CHECK-NEXT:      %entry1 is 6
; CHECK-NEXT:      %three is false
; CHECK-NEXT:      edge to %never never runs
; CHECK-NEXT:    block %never never runs
; CHECK-NEXT:    block %exit
define void @f(ptr %out) {
entry:
  store i32 2, ptr @state
  store ptr @escapes, ptr %out
  %state = load i32, ptr @state
  %escapes = load i32, ptr @escapes
  %visible = load i32, ptr @visible
  %unchanged = load ptr, ptr @unchanged
  %entry1 = load i32, ptr getelementptr (i8, ptr @table, i64 4)
  %three = icmp eq i32 %state, 3
  br i1 %three, label %never, label %exit
never:
  store i32 100, ptr @state
  ret void
exit:
  ret void
}
