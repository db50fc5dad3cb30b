; A scalar store stays out of the packet of a vector store that the pass has aligned, if it may overwrite that.
; RUN: %opt -mtriple=hexagon -mattr=+hvxv67,+hvx-length128b -passes=ferrule-hvx-align -S %s -o %t
; RUN: FileCheck %s -implicit-check-not='asm sideeffect' < %t
; RUN: llc %t -o - | FileCheck %s -check-prefix=ASM
declare void @elsewhere()

; ASM-LABEL: follows:
; ASM: vmem(
; ASM-NEXT: }
; ASM: memb(
; CHECK-LABEL: @follows(
; CHECK: asm sideeffect "", "~{memory}"()
; CHECK-NEXT: store i8
define void @follows(ptr align 128 %d, ptr %s, <128 x i8> %x, i8 %y) {
  store <128 x i8> %x, ptr %d, align 1
  store i8 %y, ptr %s
  ret void
}

define void @goes_first(ptr align 128 %d, ptr %s, <128 x i8> %x, i8 %y) {
  store i8 %y, ptr %s
  store <128 x i8> %x, ptr %d, align 1
  ret void
}

define void @apart(ptr align 128 %d, ptr noalias %s, <128 x i8> %x, i8 %y) {
  store <128 x i8> %x, ptr %d, align 1
  store i8 %y, ptr %s
  ret void
}

define void @after_a_call(ptr align 128 %d, ptr %s, <128 x i8> %x, i8 %y, i1 %c) {
  store <128 x i8> %x, ptr %d, align 1
  br i1 %c, label %call, label %exit
call:
  call void @elsewhere()
  store i8 %y, ptr %s
  br label %exit
exit:
  ret void
}

; CHECK-LABEL: @blocks_later(
; CHECK: empty:
; CHECK-NEXT: asm sideeffect
define void @blocks_later(ptr align 128 %d, ptr %s, <128 x i8> %x, i8 %y) {
  store <128 x i8> %x, ptr %d, align 1
  br label %empty
empty:
  br label %last
last:
  store i8 %y, ptr %s
  ret void
}

; The scalar loop is not slowed.
; CHECK-LABEL: @before_a_loop(
; CHECK: asm sideeffect
; CHECK-NEXT: br label %loop
define void @before_a_loop(ptr align 128 %d, <128 x i8> %x, i32 %n) {
entry:
  store <128 x i8> %x, ptr %d, align 1
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %s = getelementptr i8, ptr %d, i32 %i
  store i8 0, ptr %s
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; Two trips may overlap.
; CHECK-LABEL: @in_the_next_trip(
; CHECK: asm sideeffect
; CHECK-NEXT: store i8
define void @in_the_next_trip(ptr align 128 %d, ptr %s, <128 x i8> %x, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %to = getelementptr [128 x i8], ptr %d, i32 %i
  store i8 0, ptr %s
  store <128 x i8> %x, ptr %to, align 1
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
