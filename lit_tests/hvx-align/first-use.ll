; LLVM's own realignment reads a grouped load again at its first user. Where that would be too late, a `freeze` becomes the first.
; RUN: %opt -mtriple=hexagon -mattr=+hvxv67,+hvx-length128b -passes='ferrule-hvx-align<budget=0>' -S %s -o %t
; RUN: FileCheck %s -implicit-check-not=freeze < %t
; LLVM 23 leaves small groups alone by default.
; RUN: llc %if llvm-since-23 %{-hvc-ld-min-group-size-for-alignment=2%} %t -o - | FileCheck %s -check-prefix=ASM

; ASM-LABEL: overwritten:
; ASM: if (p{{[0-3]}}{{(.new)?}}) v{{[0-9]+}} = vmem(
; ASM: vmemu(
; CHECK-LABEL: @overwritten(
; CHECK-COUNT-2: freeze
define <128 x i8> @overwritten(ptr %p, ptr %d) {
  %q = getelementptr i8, ptr %p, i32 128
  %a = load <128 x i8>, ptr %p, align 1
  %b = load <128 x i8>, ptr %q, align 1
  store <128 x i8> %a, ptr %d, align 1
  %twice = add <128 x i8> %b, %b
  ret <128 x i8> %twice
}

; LLVM would remove the `freeze` of %b.
; CHECK-LABEL: @said_to_be_defined(
; CHECK: freeze
; CHECK-NEXT: call void @llvm.sideeffect
define <128 x i8> @said_to_be_defined(ptr %p, ptr %d) {
  %q = getelementptr i8, ptr %p, i32 128
  %a = load <128 x i8>, ptr %p, align 1
  %b = load <128 x i8>, ptr %q, align 1, !noundef !{}
  store <128 x i8> %a, ptr %d, align 1
  %twice = add <128 x i8> %b, %b
  ret <128 x i8> %twice
}

; CHECK-LABEL: @nothing_is_written(
define <128 x i8> @nothing_is_written(ptr %p, ptr %d) {
  %q = getelementptr i8, ptr %p, i32 128
  %a = load <128 x i8>, ptr %p, align 1
  %b = load <128 x i8>, ptr %q, align 1
  %sum = add <128 x i8> %a, %b
  ret <128 x i8> %sum
}

; The code generator joins the two blocks first, and has no use for the `or`.
; CHECK-LABEL: @used_in_the_next_block(
; CHECK: %b = load
; CHECK-NEXT: freeze
define <128 x i8> @used_in_the_next_block(ptr %p, ptr %d) {
  %q = getelementptr i8, ptr %p, i32 128
  %a = load <128 x i8>, ptr %p, align 1
  %b = load <128 x i8>, ptr %q, align 1
  %twice = add <128 x i8> %a, %a
  %same = or <128 x i8> %b, zeroinitializer
  br label %next
next:
  store <128 x i8> %twice, ptr %d, align 1
  ret <128 x i8> %same
}

; It would not read %b at all, although that is aligned.
; ASM-LABEL: only_for_the_next_trip:
; ASM: vmem(r{{[0-9]+}}+#1)
; CHECK-LABEL: @only_for_the_next_trip(
; CHECK: %b = load
; CHECK-NEXT: freeze
define void @only_for_the_next_trip(ptr %rows, ptr %d, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %before = phi <128 x i8> [ zeroinitializer, %entry ], [ %b, %loop ]
  %row = getelementptr ptr, ptr %rows, i32 %i
  %p = load ptr, ptr %row
  %q = getelementptr i8, ptr %p, i32 128
  %a = load <128 x i8>, ptr %p, align 128
  %b = load <128 x i8>, ptr %q, align 128
  %sum = add <128 x i8> %a, %before
  store <128 x i8> %sum, ptr %d, align 1
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
