; A merge covers every value that reaches it, in whatever order they arrive and however long they keep coming.
; RUN: %opt -passes=ferrule-sccp -S %s | FileCheck %s
@cell = global i32 0
declare i1 @more()
declare void @use(...)

; The undef is still there once the constant has become a range.
; CHECK-LABEL: @undef_then_two_constants(
; CHECK: %next = add i32 %v, 1
define i32 @undef_then_two_constants(i1 %c, i1 %d) {
  %five = select i1 %c, i32 undef, i32 5
  %v = select i1 %d, i32 %five, i32 7
  %next = add i32 %v, 1
  ret i32 %next
}

; Widening does not forget it either.
; CHECK-LABEL: @undef_in_a_counter(
; CHECK: %wide = sext i32 %i to i64
define void @undef_in_a_counter(i1 %c, i32 range(i32 0, 2) %x) {
entry:
  %first = select i1 %c, i32 undef, i32 %x
  br label %head
head:
  %i = phi i32 [ %first, %entry ], [ %next, %head ]
  %j = phi i32 [ 0, %entry ], [ %next, %head ]
  %wide = sext i32 %i to i64
  %next = add nuw nsw i32 %j, 1
  %go = call i1 @more()
  br i1 %go, label %head, label %done
done:
  ret void
}

; The users of an undefined merge wait for it to become a constant, but not for ever.
; CHECK-LABEL: @stays_undef(
; CHECK: @use(i32 0, i32 %sum, i32 6)
define void @stays_undef(i32 %x) {
entry:
  br label %head
head:
  %never = phi i32 [ undef, %entry ], [ %never, %head ]
  %later = phi i32 [ undef, %entry ], [ 5, %head ]
  %go = call i1 @more()
  br i1 %go, label %head, label %done
done:
  %none = and i32 %never, 0
  %sum = add i32 %never, %x
  %six = add i32 %later, 1
  call void (...) @use(i32 %none, i32 %sum, i32 %six)
  ret void
}

; Constants that are neither integers nor pointers have nothing in common.
; CHECK-LABEL: @other_constants(
; CHECK: @use(float %float, i128 %wide, i64 %address)
define void @other_constants(i1 %c) {
  %float = select i1 %c, float 1.0, float 2.0
  %wide = select i1 %c, i128 1, i128 3
  %address = select i1 %c, i64 ptrtoint (ptr @cell to i64), i64 4
  call void (...) @use(float %float, i128 %wide, i64 %address)
  ret void
}

; The step is hidden behind a select, so the solver has to tire of the loop by itself.
; CHECK-LABEL: @slow_climb(
; CHECK: @use(i1 true, i1 %small)
define void @slow_climb() {
entry:
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %next, %head ]
  %go = call i1 @more()
  %step = add i64 %i, 2
  %next = select i1 %go, i64 %step, i64 %i
  br i1 %go, label %head, label %done
done:
  %even = icmp ne i64 %i, 7
  %small = icmp ult i64 %i, 1000
  call void (...) @use(i1 %even, i1 %small)
  ret void
}

; Narrowing closes the edge to %beyond. The join has another way in, and the branch behind it keeps both of its edges.
; CHECK-LABEL: @closed_late(
; CHECK-NOT: beyond:
; CHECK: @use(i32 1)
; CHECK: ret i32 %i
; CHECK: ret i32 -1
define i32 @closed_late(i32 range(i32 0, 100) %n, i32 range(i32 100, 200) %limit) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  %next = add i32 %i, 1
  %go = icmp ult i32 %next, %n
  br i1 %go, label %head, label %done
done:
  %small = icmp ult i32 %i, %limit
  br i1 %small, label %join, label %beyond
beyond:
  br label %join
join:
  %v = phi i32 [ 1, %done ], [ 2, %beyond ]
  call void (...) @use(i32 %v)
  %half = lshr i32 %n, 1
  %early = icmp ult i32 %i, %half
  br i1 %early, label %one, label %two
one:
  ret i32 %i
two:
  ret i32 -1
}

; What comes out of a freeze is never poison or undef, even in part.
; CHECK-LABEL: @frozen(
; CHECK: @use(<2 x i8> %lanes, i8 %poison, i8 %undef)
define void @frozen() {
  %lanes = freeze <2 x i8> <i8 1, i8 poison>
  %poison = freeze i8 poison
  %undef = freeze i8 undef
  call void (...) @use(<2 x i8> %lanes, i8 %poison, i8 %undef)
  ret void
}

; The operand is 1 at first and 3 or poison later, so the freeze may be anything.
; CHECK-LABEL: @frozen_later(
; CHECK: ret i1 %small
define i1 @frozen_later(i8 %x) {
entry:
  %none = and i8 %x, 0
  %three = or i8 %none, 3
  br label %head
head:
  %v = phi i8 [ 1, %entry ], [ %three, %head ]
  %frozen = freeze i8 %v
  %go = call i1 @more()
  br i1 %go, label %head, label %done
done:
  %small = icmp ult i8 %frozen, 4
  ret i1 %small
}

; Its other users take it to be 5, so it is 5 under a condition too.
; CHECK-LABEL: @tested_undef(
; CHECK: @use(i32 5)
define void @tested_undef(i1 %c, i32 %x) {
  %v = select i1 %c, i32 undef, i32 5
  %below = icmp ult i32 %v, %x
  br i1 %below, label %yes, label %no
yes:
  call void (...) @use(i32 %v)
  ret void
no:
  ret void
}
