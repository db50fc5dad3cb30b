; A block that nothing reaches leads into the loop, and not into its copies.
; RUN: %opt -mtriple=hexagon -mattr=+hvxv67,+hvx-length128b -passes=ferrule-hvx-align -pass-remarks=ferrule -disable-output %s 2>&1 \
; RUN:   | FileCheck %s
; CHECK: versioned the loop
define void @dead_way_in(ptr %d, ptr %a, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %from = getelementptr [128 x i8], ptr %a, i32 %i
  %x = load <128 x i8>, ptr %from, align 1
  br label %latch
dead:
  br label %latch
latch:
  %y = phi <128 x i8> [ %x, %loop ], [ zeroinitializer, %dead ]
  %to = getelementptr [128 x i8], ptr %d, i32 %i
  store <128 x i8> %y, ptr %to, align 1
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
