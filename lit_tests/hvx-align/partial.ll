; The code generator would widen these to whole registers, so they are rewritten whatever that costs.
; RUN: %opt -mtriple=hexagon -mattr=+hvxv67,+hvx-length128b -passes=ferrule-hvx-align -S %s -o %t && FileCheck %s < %t
; RUN: llc %t -o - | FileCheck %s -check-prefix=ASM -implicit-check-not=vmemu
; RUN: %opt -passes=ferrule-hvx-align -pass-remarks=ferrule -disable-output %t 2>&1 | count 0
; ASM: vmem(

; CHECK-LABEL: @half(
; CHECK: getelementptr i8, ptr %p, i32 63
define void @half(ptr %p, ptr %out) {
  %a = load <64 x i8>, ptr %p, align 1
  store <64 x i8> %a, ptr %out, align 1
  ret void
}

; An empty mask touches no block at all.
; CHECK-LABEL: @any_mask(
; CHECK: br i1
; CHECK-COUNT-2: @llvm.masked.load.v128i8.p0(ptr {{align 128 %[^,]+|%[^,]+, i32 128}},
; CHECK: select <32 x i1> %mask, <32 x i32> {{.*}}, <32 x i32> %other
define <32 x i32> @any_mask(ptr %p, <32 x i32> %flags, <32 x i32> %other) {
  %mask = icmp ne <32 x i32> %flags, zeroinitializer
  %a = call <32 x i32> @llvm.masked.load(ptr %p, i32 4, <32 x i1> %mask, <32 x i32> %other)
  ret <32 x i32> %a
}

; CHECK-LABEL: @loop_tail(
; CHECK-NOT: cttz
; CHECK: br i1
; CHECK-COUNT-2: @llvm.masked.store.v128i8.p0({{.*}}, ptr {{align 128 %[^,]+|%[^,]+, i32 128}},
define void @loop_tail(ptr %p, <32 x i32> %a, i32 %i, i32 %n) {
  %mask = call <32 x i1> @llvm.get.active.lane.mask(i32 %i, i32 %n)
  call void @llvm.masked.store(<32 x i32> %a, ptr %p, i32 4, <32 x i1> %mask)
  ret void
}

; CHECK-LABEL: @too_short_for_hvx(
; CHECK-NEXT: load <8 x i8>, ptr %p, align 1
define <8 x i8> @too_short_for_hvx(ptr %p) {
  %a = load <8 x i8>, ptr %p, align 1
  ret <8 x i8> %a
}

; The first load is dead once the second has gone, but is rewritten after it.
; CHECK-LABEL: @address_of_an_empty_load(
; CHECK: select <32 x i1> zeroinitializer, <32 x i32> poison, <32 x i32> %other
define <32 x i32> @address_of_an_empty_load(ptr %p, <32 x i32> %flags, <32 x i32> %other) {
  %mask = icmp ne <32 x i32> %flags, zeroinitializer
  %offsets = call <32 x i32> @llvm.masked.load(ptr %p, i32 4, <32 x i1> %mask, <32 x i32> poison)
  %offset = extractelement <32 x i32> %offsets, i32 0
  %q = getelementptr i8, ptr %p, i32 %offset
  %a = call <32 x i32> @llvm.masked.load(ptr %q, i32 4, <32 x i1> zeroinitializer, <32 x i32> %other)
  ret <32 x i32> %a
}

; Alignment does not keep a short vector from being widened.
; CHECK-LABEL: @aligned_half(
; CHECK: @llvm.masked.store.v128i8.p0({{.*}}, ptr {{align 128 %[^,]+|%[^,]+, i32 128}},
define void @aligned_half(ptr %p, <64 x i8> %a) {
  store <64 x i8> %a, ptr %p, align 128
  ret void
}

; No register holds lanes of these sizes.
; CHECK-LABEL: @other_lanes(
; CHECK-NEXT: store <1 x i2048> %a, ptr %p, align 1
; CHECK-NEXT: store <8 x i64> %b, ptr %q, align 1
define void @other_lanes(ptr %p, ptr %q, <1 x i2048> %a, <8 x i64> %b) {
  store <1 x i2048> %a, ptr %p, align 1
  store <8 x i64> %b, ptr %q, align 1
  ret void
}
