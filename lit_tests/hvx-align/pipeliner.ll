; Before LLVM 22, a loop with realigned accesses is kept from the software pipeliner.
; RUN: %opt -mtriple=hexagon -mattr=+hvxv67,+hvx-length128b -passes='ferrule-hvx-align<force;budget=0>' -S %s \
; RUN:   | FileCheck %s -check-prefixes=CHECK,%if llvm-since-22 %{NEW%} %else %{OLD%}
; CHECK-LABEL: @aligned(
; CHECK-NOT: !llvm.loop
; CHECK-LABEL: @realigned(
; NEW-NOT: !llvm.loop
; OLD: !llvm.loop
; OLD: "llvm.loop.pipeline.disable"

define void @aligned(ptr noalias %p, ptr noalias %q, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds [128 x i8], ptr %p, i32 %i
  %to = getelementptr inbounds [128 x i8], ptr %q, i32 %i
  %a = load <128 x i8>, ptr %from, align 128
  store <128 x i8> %a, ptr %to, align 128
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @realigned(ptr noalias %p, ptr noalias %q, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds [128 x i8], ptr %p, i32 %i
  %to = getelementptr inbounds [128 x i8], ptr %q, i32 %i
  %a = load <128 x i8>, ptr %from, align 1
  store <128 x i8> %a, ptr %to, align 128
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
