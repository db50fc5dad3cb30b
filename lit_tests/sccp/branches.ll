; Edges that cannot be taken go, and a remark names the fact that decided each.
; RUN: %opt -passes=ferrule-sccp -pass-remarks=ferrule -S %s 2>%t | FileCheck %s
; RUN: FileCheck %s -check-prefix=WHY < %t
declare void @use(i32)

; WHY: removed a branch to 'wrong' that is never taken: 'i' is 50
; CHECK-LABEL: @exit_value(
; CHECK-NOT: wrong:
; CHECK: ret i32 50
define i32 @exit_value() {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, 50
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, 1
  br label %head
done:
  %odd = icmp ne i32 %i, 50
  br i1 %odd, label %wrong, label %exit
wrong:
  ret i32 -1
exit:
  ret i32 %i
}

; The bound is no constant, so only narrowing finds it.
; CHECK-LABEL: @narrowed(
; CHECK: ret i1 true
define i1 @narrowed(i32 range(i32 0, 100) %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %head, label %done
done:
  %small = icmp ult i32 %i, 100
  ret i1 %small
}

; WHY: removed a branch to {{.*}} that is never taken: 'even' is in [0, 6] with bits 0x1 clear
; CHECK-LABEL: @cases(
; CHECK: switch i32 %even, label %default.unreachable
; CHECK-NOT: i32 3,
define void @cases(i32 %x) {
  %even = and i32 %x, 6
  switch i32 %even, label %other [ i32 0, label %low
                                   i32 2, label %low
                                   i32 3, label %odd
                                   i32 4, label %high
                                   i32 6, label %high ]
low:
  ret void
high:
  ret void
odd:
  ret void
other:
  ret void
}

; CHECK-LABEL: @one_value_uncovered(
; CHECK: switch i32 %low, label %other
define void @one_value_uncovered(i32 %x) {
  %low = and i32 %x, 3
  switch i32 %low, label %other [ i32 0, label %exit
                                  i32 1, label %exit
                                  i32 3, label %exit ]
other:
  call void @use(i32 %low)
  br label %exit
exit:
  ret void
}

; CHECK-LABEL: @computed_goto(
; CHECK-NEXT: br label %left
define void @computed_goto() {
  indirectbr ptr blockaddress(@computed_goto, %left), [label %left, label %right]
left:
  ret void
right:
  ret void
}
