; A peeled loop also works on arbitrary bytes before its first, which must do no harm.
; The attribute nocreateundeforpoison is new in LLVM 22.
; RUN: %if llvm-since-22 %{cat%} %else %{sed s/nocreateundeforpoison//%} %s \
; RUN:   | %opt -mtriple=hexagon -mattr=+hvxv67,+hvx-length128b -passes='ferrule-hvx-align<budget=0>' -pass-remarks=ferrule -S \
; RUN:   2>%t | FileCheck %s
; RUN: grep peeling %t | count 1

; CHECK-LABEL: @flagged(
; CHECK: %y = add <128 x i8>
define void @flagged(ptr noalias %d, ptr noalias %a, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr [128 x i8], ptr %a, i32 %i
  %to = getelementptr [128 x i8], ptr %d, i32 %i
  %x = load <128 x i8>, ptr %from, align 1
  %y = add nuw <128 x i8> %x, splat (i8 1)
  store <128 x i8> %y, ptr %to, align 1
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; CHECK-LABEL: @must_be_defined(
; CHECK: %y = call noundef
define void @must_be_defined(ptr noalias %d, ptr noalias %a, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr [128 x i8], ptr %a, i32 %i
  %to = getelementptr [128 x i8], ptr %d, i32 %i
  %x = load <128 x i8>, ptr %from, align 1
  %y = call noundef <128 x i8> @llvm.abs(<128 x i8> %x, i1 true)
  store <128 x i8> %y, ptr %to, align 1
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; CHECK-LABEL: @divides(
; CHECK: %y = udiv
define void @divides(ptr noalias %d, ptr noalias %a, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr [128 x i8], ptr %a, i32 %i
  %to = getelementptr [128 x i8], ptr %d, i32 %i
  %x = load <128 x i8>, ptr %from, align 1
  %y = udiv <128 x i8> splat (i8 9), %x
  store <128 x i8> %y, ptr %to, align 1
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; CHECK-LABEL: @moves_lanes(
; CHECK: vector.reverse
define void @moves_lanes(ptr noalias %d, ptr noalias %a, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr [128 x i8], ptr %a, i32 %i
  %to = getelementptr [128 x i8], ptr %d, i32 %i
  %x = load <128 x i8>, ptr %from, align 1
  %y = call <128 x i8> @llvm.vector.reverse(<128 x i8> %x)
  store <128 x i8> %y, ptr %to, align 1
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The function may move lanes.
; CHECK-LABEL: @calls(
; CHECK: @llvm.hexagon.V6.vlalignb
define void @calls(ptr noalias %d, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %to = getelementptr [128 x i8], ptr %d, i32 %i
  %y = call <128 x i8> @shuffle(<128 x i8> splat (i8 1))
  store <128 x i8> %y, ptr %to, align 1
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
declare <128 x i8> @shuffle(<128 x i8>) nounwind willreturn memory(none) speculatable nocreateundeforpoison

; The bytes of the integer differ from each other.
; CHECK-LABEL: @from_a_scalar(
; CHECK: @llvm.hexagon.V6.vlalignb
define void @from_a_scalar(ptr noalias %d, i1024 %x, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %to = getelementptr [128 x i8], ptr %d, i32 %i
  %y = bitcast i1024 %x to <128 x i8>
  store <128 x i8> %y, ptr %to, align 1
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The pattern repeats every four bytes, and the destination is aligned to two.
; CHECK-LABEL: @long_stores(
; CHECK: @llvm.hexagon.V6.vlalignb
define void @long_stores(ptr noalias %d, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %to = getelementptr [256 x i8], ptr %d, i32 %i
  store <64 x i32> splat (i32 1), ptr %to, align 2
  store <64 x i32> splat (i32 1), ptr %to, align 2
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
