; LLVM realigns accesses at constant distances as a group. It is left to do so only where it touches no new block.
; RUN: %opt -mtriple=hexagon -mattr=+hvxv67,+hvx-length128b -passes=ferrule-hvx-align -S %s -o %t
; RUN: FileCheck %s -implicit-check-not='call void @llvm.sideeffect' < %t
; LLVM 23 leaves small groups alone by default.
; RUN: llc %if llvm-since-23 %{-hvc-ld-min-group-size-for-alignment=2%} %t -o - | FileCheck %s -check-prefix=ASM

; A second run finds the cuts that the first has made.
; RUN: %opt -passes=ferrule-hvx-align -S %t | FileCheck %s -implicit-check-not='call void @llvm.sideeffect'

; ASM-LABEL: rises:
; ASM-NOT: vmemu
; ASM: valign
; ASM-NOT: vmemu
; ASM: .Lfunc_end
; CHECK-LABEL: @rises(
define <128 x i8> @rises(ptr %p) {
  %p.b = getelementptr i8, ptr %p, i32 128
  %p.c = getelementptr i8, ptr %p, i32 256
  %a = load <128 x i8>, ptr %p, align 1
  %b = load <128 x i8>, ptr %p.b, align 1
  %c = load <128 x i8>, ptr %p.c, align 1
  %ab = add <128 x i8> %a, %b
  %abc = add <128 x i8> %ab, %c
  ret <128 x i8> %abc
}

; CHECK-LABEL: @falls(
define <128 x i8> @falls(ptr %p) {
  %p.a = getelementptr i8, ptr %p, i32 256
  %p.b = getelementptr i8, ptr %p, i32 128
  %a = load <128 x i8>, ptr %p.a, align 1
  %b = load <128 x i8>, ptr %p.b, align 1
  %c = load <128 x i8>, ptr %p, align 1
  %ab = add <128 x i8> %a, %b
  %abc = add <128 x i8> %ab, %c
  ret <128 x i8> %abc
}

; It would load the block after the first register, even if that is aligned.
; ASM-LABEL: gap:
; ASM-NOT: valign
; ASM-COUNT-2: vmemu(
; ASM-NOT: valign
; ASM: .Lfunc_end
; CHECK-LABEL: @gap(
; CHECK: call void @llvm.sideeffect
; CHECK-NEXT: %b = load
define <128 x i8> @gap(ptr %p) {
  %p.b = getelementptr i8, ptr %p, i32 384
  %a = load <128 x i8>, ptr %p, align 1
  %b = load <128 x i8>, ptr %p.b, align 1
  %ab = add <128 x i8> %a, %b
  ret <128 x i8> %ab
}

; CHECK-LABEL: @one_byte_apart(
; CHECK: call void @llvm.sideeffect
; CHECK-NEXT: %b = load
define <128 x i8> @one_byte_apart(ptr %p) {
  %p.b = getelementptr i8, ptr %p, i32 129
  %a = load <128 x i8>, ptr %p, align 1
  %b = load <128 x i8>, ptr %p.b, align 1
  %ab = add <128 x i8> %a, %b
  ret <128 x i8> %ab
}

; Without the first, the other two would have a gap between them.
; CHECK-LABEL: @turns_back(
; CHECK: call void @llvm.sideeffect
; CHECK-NEXT: %c = load
define <128 x i8> @turns_back(ptr %p) {
  %p.a = getelementptr i8, ptr %p, i32 128
  %p.b = getelementptr i8, ptr %p, i32 256
  %a = load <128 x i8>, ptr %p.a, align 1
  %b = load <128 x i8>, ptr %p.b, align 1
  %c = load <128 x i8>, ptr %p, align 1
  %ab = add <128 x i8> %a, %b
  %abc = add <128 x i8> %ab, %c
  ret <128 x i8> %abc
}

; CHECK-LABEL: @turns_forward(
; CHECK: call void @llvm.sideeffect
; CHECK-NEXT: %c = load
define <128 x i8> @turns_forward(ptr %p) {
  %p.a = getelementptr i8, ptr %p, i32 128
  %p.c = getelementptr i8, ptr %p, i32 256
  %a = load <128 x i8>, ptr %p.a, align 1
  %b = load <128 x i8>, ptr %p, align 1
  %c = load <128 x i8>, ptr %p.c, align 1
  %ab = add <128 x i8> %a, %b
  %abc = add <128 x i8> %ab, %c
  ret <128 x i8> %abc
}

; A cut starts a new group.
; CHECK-LABEL: @starts_again(
; CHECK: call void @llvm.sideeffect
; CHECK-NEXT: %b = load
define <128 x i8> @starts_again(ptr %p) {
  %p.b = getelementptr i8, ptr %p, i32 512
  %p.c = getelementptr i8, ptr %p, i32 640
  %a = load <128 x i8>, ptr %p, align 1
  %b = load <128 x i8>, ptr %p.b, align 1
  %c = load <128 x i8>, ptr %p.c, align 1
  %ab = add <128 x i8> %a, %b
  %abc = add <128 x i8> %ab, %c
  ret <128 x i8> %abc
}

; CHECK-LABEL: @all_aligned(
define <128 x i8> @all_aligned(ptr %p) {
  %p.b = getelementptr i8, ptr %p, i32 384
  %a = load <128 x i8>, ptr %p, align 128
  %b = load <128 x i8>, ptr %p.b, align 128
  %ab = add <128 x i8> %a, %b
  ret <128 x i8> %ab
}

; Plain stores are left as they are.
; ASM-LABEL: stores:
; ASM-NOT: {{valign|vlalign}}
; ASM-COUNT-2: vmemu(
; CHECK-LABEL: @stores(
define void @stores(ptr %p, <128 x i8> %x) {
  %p.b = getelementptr i8, ptr %p, i32 389
  store <128 x i8> %x, ptr %p, align 1
  store <128 x i8> %x, ptr %p.b, align 1
  ret void
}

; CHECK-LABEL: @unrelated(
define <128 x i8> @unrelated(ptr %p, ptr %q) {
  %a = load <128 x i8>, ptr %p, align 1
  %b = load <128 x i8>, ptr %q, align 1
  %ab = add <128 x i8> %a, %b
  ret <128 x i8> %ab
}

; Nothing can be known of an argument.
; CHECK-LABEL: @any_distance(
define <128 x i8> @any_distance(ptr %p, i32 %distance) {
  %q = getelementptr i8, ptr %p, i32 %distance
  %a = load <128 x i8>, ptr %p, align 1
  %b = load <128 x i8>, ptr %q, align 1
  %ab = add <128 x i8> %a, %b
  ret <128 x i8> %ab
}

; The code generator may yet join these basic blocks.
; ASM-LABEL: two_blocks:
; ASM-NOT: valign
; ASM-COUNT-2: vmemu(
; CHECK-LABEL: @two_blocks(
; CHECK: call void @llvm.sideeffect
; CHECK-NEXT: %a = load
; CHECK: call void @llvm.sideeffect
; CHECK-NEXT: %b = load
define <128 x i8> @two_blocks(ptr %p) {
entry:
  %a = load <128 x i8>, ptr %p, align 1
  br label %next
next:
  %q = getelementptr i8, ptr %p, i32 389
  %b = load <128 x i8>, ptr %q, align 1
  %ab = add <128 x i8> %a, %b
  ret <128 x i8> %ab
}

; One unaligned load is enough, whichever it is.
; CHECK-LABEL: @one_aligned(
; CHECK: call void @llvm.sideeffect
; CHECK-NEXT: %b = load
define <128 x i8> @one_aligned(ptr %p) {
  %q = getelementptr i8, ptr %p, i32 389
  %a = load <128 x i8>, ptr %p, align 128
  %b = load <128 x i8>, ptr %q, align 1
  %ab = add <128 x i8> %a, %b
  ret <128 x i8> %ab
}

; The register ends a register's length below the pair.
; CHECK-LABEL: @below_a_pair(
; CHECK: call void @llvm.sideeffect
; CHECK-NEXT: %b = load
define void @below_a_pair(ptr %p, ptr align 128 %d, ptr align 128 %e) {
  %q = getelementptr i8, ptr %p, i32 -256
  %a = load <256 x i8>, ptr %p, align 1
  %b = load <128 x i8>, ptr %q, align 1
  store <256 x i8> %a, ptr %d, align 128
  store <128 x i8> %b, ptr %e, align 128
  ret void
}

; Stores are realigned too once one is longer than a pair, however many others lie between.
; CHECK-LABEL: @long_store_first(
; CHECK: store <128 x i8> %x, ptr %q
; CHECK-NEXT: call void @llvm.sideeffect
define void @long_store_first(ptr %p, <128 x i8> %x, <512 x i8> %long) {
  %q = getelementptr i8, ptr %p, i32 1024
  %r = getelementptr i8, ptr %p, i32 2053
  store <512 x i8> %long, ptr %p, align 128
  store <128 x i8> %x, ptr %q, align 128
  store <128 x i8> %x, ptr %r, align 1
  ret void
}

; CHECK-LABEL: @long_store_last(
; CHECK: store <128 x i8> %x, ptr %q
; CHECK-NEXT: call void @llvm.sideeffect
define void @long_store_last(ptr %p, <128 x i8> %x, <512 x i8> %long) {
  %q = getelementptr i8, ptr %p, i32 1024
  %r = getelementptr i8, ptr %p, i32 2053
  store <128 x i8> %x, ptr %r, align 1
  store <128 x i8> %x, ptr %q, align 128
  store <512 x i8> %long, ptr %p, align 128
  ret void
}

; CHECK-LABEL: @stores_a_pair(
define void @stores_a_pair(ptr %p, <128 x i8> %x, <256 x i8> %pair) {
  %q = getelementptr i8, ptr %p, i32 1029
  store <256 x i8> %pair, ptr %p, align 1
  store <128 x i8> %x, ptr %q, align 1
  ret void
}
