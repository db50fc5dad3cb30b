; Before LLVM 22, a loop with realigned accesses is kept from the software pipeliner.
; RUN: %opt -mtriple=hexagon -mattr=+hvxv67,+hvx-length128b -passes='ferrule-hvx-align<force;budget=0>' -S %s \
; RUN:   | FileCheck %s -check-prefixes=CHECK,%if llvm-since-22 %{NEW%} %else %{OLD%}
; CHECK-LABEL: @aligned(
; CHECK-NOT: !llvm.loop
; CHECK-LABEL: @stream(
; NEW-NOT: !llvm.loop
; OLD: !llvm.loop
; CHECK-LABEL: @run(
; NEW-NOT: !llvm.loop
; OLD: !llvm.loop
; CHECK-LABEL: @masked(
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

define void @stream(ptr noalias %p, ptr noalias %q, i32 %n) {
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

define void @run(ptr noalias %p, ptr noalias %q, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %row = getelementptr inbounds ptr, ptr %p, i32 %i
  %from = load ptr, ptr %row
  %to = getelementptr inbounds [128 x i8], ptr %q, i32 %i
  %second = getelementptr inbounds i8, ptr %from, i32 128
  %a = load <128 x i8>, ptr %from, align 1
  %b = load <128 x i8>, ptr %second, align 1
  %sum = add <128 x i8> %a, %b
  store <128 x i8> %sum, ptr %to, align 128
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @masked(ptr noalias %p, ptr noalias %q, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %row = getelementptr inbounds ptr, ptr %p, i32 %i
  %from = load ptr, ptr %row
  %to = getelementptr inbounds [128 x i8], ptr %q, i32 %i
  %old = load <128 x i8>, ptr %to, align 128
  %mask = icmp eq <128 x i8> %old, zeroinitializer
  %a = call <128 x i8> @llvm.masked.load.v128i8.p0(ptr %from, i32 1, <128 x i1> %mask, <128 x i8> %old)
  store <128 x i8> %a, ptr %to, align 128
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
