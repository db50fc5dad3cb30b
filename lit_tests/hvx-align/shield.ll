; What stays unaligned is kept from LLVM's own realignment where that is not safe, at no cost in the final code.
; RUN: %opt -mtriple=hexagon -mattr=+hvxv67,+hvx-length128b -passes=ferrule-hvx-align -S %s -o %t && FileCheck %s < %t
; RUN: llc %t -o - | FileCheck %s -check-prefix=ASM

; ASM-LABEL: pair:
; ASM-NOT: valign
; ASM-COUNT-2: vmemu(
; CHECK-LABEL: @pair(
; CHECK: %a = load
; CHECK-NEXT: call void @llvm.sideeffect
define <128 x i8> @pair(ptr %p) {
  %q = getelementptr i8, ptr %p, i32 5
  %a = load <128 x i8>, ptr %p, align 1
  %b = load <128 x i8>, ptr %q, align 1
  %sum = add <128 x i8> %a, %b
  ret <128 x i8> %sum
}

; CHECK-LABEL: @lesser(
; CHECK: %a = load
; CHECK-NEXT: call void @llvm.sideeffect
define <128 x i8> @lesser(ptr %x, ptr %y) {
  %less = icmp ult ptr %x, %y
  %p = select i1 %less, ptr %x, ptr %y
  %q = getelementptr i8, ptr %p, i32 5
  %a = load <128 x i8>, ptr %p, align 1
  %b = load <128 x i8>, ptr %q, align 1
  %sum = add <128 x i8> %a, %b
  ret <128 x i8> %sum
}

; LLVM may find from known bits that these are at a constant distance.
; CHECK-LABEL: @one_base(
; CHECK: %a = load
; CHECK-NEXT: call void @llvm.sideeffect
define <128 x i8> @one_base(ptr %p, i32 %i) {
  %even = and i32 %i, -8
  %odd = or i32 %even, 5
  %q = getelementptr i8, ptr %p, i32 %odd
  %r = getelementptr i8, ptr %p, i32 %even
  %a = load <128 x i8>, ptr %r, align 1
  %b = load <128 x i8>, ptr %q, align 1
  %sum = add <128 x i8> %a, %b
  ret <128 x i8> %sum
}

; These are at a constant distance, though no one pointer is the base of both.
; CHECK-LABEL: @lesser_twice(
; CHECK: %a = load
; CHECK-NEXT: call void @llvm.sideeffect
define <128 x i8> @lesser_twice(ptr %x, ptr %y) {
  %less = icmp ult ptr %x, %y
  %p = select i1 %less, ptr %x, ptr %y
  %again = select i1 %less, ptr %x, ptr %y
  %q = getelementptr i8, ptr %again, i32 5
  %a = load <128 x i8>, ptr %p, align 1
  %b = load <128 x i8>, ptr %q, align 1
  %sum = add <128 x i8> %a, %b
  ret <128 x i8> %sum
}

; CHECK-LABEL: @alone(
; CHECK-NEXT: load <128 x i8>, ptr %p
define <128 x i8> @alone(ptr %p) {
  %a = load <128 x i8>, ptr %p, align 1
  ret <128 x i8> %a
}

; CHECK-LABEL: @aligned_recurrence(
; CHECK: br i1 %done, {{.*}} !llvm.loop
define void @aligned_recurrence(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %to = getelementptr [128 x i8], ptr %p, i32 %i
  %from = getelementptr i8, ptr %to, i32 -256
  %a = load <128 x i8>, ptr %from, align 128
  store <128 x i8> %a, ptr %to, align 128
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; CHECK-LABEL: @recurrence(
; CHECK: br i1 %done, {{.*}} !llvm.loop
define void @recurrence(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr [128 x i8], ptr %p, i32 %i
  %to = getelementptr i8, ptr %from, i32 200
  %a = load <128 x i8>, ptr %from, align 1
  store <128 x i8> %a, ptr %to, align 1
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The stride may be a single vector.
; CHECK-LABEL: @recurrence_at_any_stride(
; CHECK: br i1 %done, {{.*}} !llvm.loop
define void @recurrence_at_any_stride(ptr %p, i32 %n, i32 %stride) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %from = phi ptr [ %p, %entry ], [ %later, %loop ]
  %to = getelementptr i8, ptr %from, i32 256
  %a = load <128 x i8>, ptr %from, align 128
  store <128 x i8> %a, ptr %to, align 128
  %later = getelementptr i8, ptr %from, i32 %stride
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; CHECK: "llvm.loop.pipeline.disable"
