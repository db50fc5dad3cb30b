; A stream needs a way in and a way out, and copies of the loop's address and exit test. These loops cannot give them.
; RUN: %opt -mtriple=hexagon -mattr=+hvxv67,+hvx-length128b -passes='ferrule-hvx-align<budget=0>' -S %s | FileCheck %s
declare i32 @once(i32) nounwind willreturn memory(none) speculatable noduplicate

; There is no way out.
; CHECK-LABEL: @endless(
; CHECK: %a = load <128 x i8>, ptr %q, align 1
define <128 x i8> @endless(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr [128 x i8], ptr %p, i32 %i
  %a = load <128 x i8>, ptr %q, align 1
  %next = add i32 %i, 1
  br label %loop
exit:
  ret <128 x i8> %a
}

; CHECK-LABEL: @repeats_either_way(
; CHECK: %a = load <128 x i8>, ptr %q, align 1
define void @repeats_either_way(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ], [ %next, %loop ]
  %q = getelementptr [128 x i8], ptr %p, i32 %i
  %a = load <128 x i8>, ptr %q, align 1
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %loop, label %loop
}

; A switch's operand is no flag.
; CHECK-LABEL: @ends_by_a_switch(
; CHECK: %a = load <128 x i8>, ptr %q, align 1
define <128 x i8> @ends_by_a_switch(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr [128 x i8], ptr %p, i32 %i
  %a = load <128 x i8>, ptr %q, align 1
  %next = add i32 %i, 1
  switch i32 %next, label %loop [ i32 100, label %exit ]
exit:
  ret <128 x i8> %a
}

; The edge into the loop cannot be split.
; CHECK-LABEL: @entered_indirectly(
; CHECK: %a = load <128 x i8>, ptr %q, align 1
define <128 x i8> @entered_indirectly(ptr %p, i32 %n, ptr %target) {
entry:
  indirectbr ptr %target, [label %loop]
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr [128 x i8], ptr %p, i32 %i
  %a = load <128 x i8>, ptr %q, align 1
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret <128 x i8> %a
}

; The address is computed by an instruction that may trap.
; CHECK-LABEL: @address_divides(
; CHECK: %a = load <128 x i8>, ptr %q, align 1
define <128 x i8> @address_divides(ptr %p, i32 %n, i32 %x) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %skipped = udiv i32 %x, %n
  %row = add i32 %skipped, %i
  %q = getelementptr [128 x i8], ptr %p, i32 %row
  %a = load <128 x i8>, ptr %q, align 1
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret <128 x i8> %a
}

; Each iteration's pointer may be based on another object, so one iteration cannot read for the next.
; CHECK-LABEL: @base_in_the_loop(
; CHECK: %a = load <128 x i8>, ptr %row, align 1
define <128 x i8> @base_in_the_loop(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %row = phi ptr [ %p, %entry ], [ %after, %loop ]
  %number = ptrtoint ptr %row to i32
  %more = add i32 %number, 128
  %after = inttoptr i32 %more to ptr
  %a = load <128 x i8>, ptr %row, align 1
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret <128 x i8> %a
}

; A second `freeze` of poison may say that the last iteration is not the last, and so read past the end.
; CHECK-LABEL: @exit_is_frozen(
; CHECK: %a = load <128 x i8>, ptr %q, align 1
define <128 x i8> @exit_is_frozen(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr [128 x i8], ptr %p, i32 %i
  %a = load <128 x i8>, ptr %q, align 1
  %next = add i32 %i, 1
  %equal = icmp eq i32 %next, %n
  %done = freeze i1 %equal
  br i1 %done, label %exit, label %loop
exit:
  ret <128 x i8> %a
}

; The call must not be duplicated.
; CHECK-LABEL: @exit_calls(
; CHECK: %a = load <128 x i8>, ptr %q, align 1
define <128 x i8> @exit_calls(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr [128 x i8], ptr %p, i32 %i
  %a = load <128 x i8>, ptr %q, align 1
  %next = add i32 %i, 1
  %r = call i32 @once(i32 %next)
  %done = icmp eq i32 %r, %n
  br i1 %done, label %exit, label %loop
exit:
  ret <128 x i8> %a
}
