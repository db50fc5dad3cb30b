; Neighbouring loads share aligned blocks, and neighbouring stores become masked aligned ones.
; RUN: %opt -mtriple=hexagon -mattr=+hvxv67,+hvx-length128b -passes='ferrule-hvx-align<force>' -S %s | FileCheck %s -implicit-check-not=ptrmask
; RUN: %opt -mtriple=hexagon -mattr=+hvxv67,+hvx-length128b -passes=ferrule-hvx-align -pass-remarks-missed=ferrule -S %s 2>&1 | FileCheck %s -check-prefix=COST
; COST: remark: {{.*}} vector access stays unaligned: it has too few neighbours
declare void @unknown()

; The blocks at both ends are read under a mask of the source's own bytes.
; CHECK-LABEL: @loads(
; CHECK: @llvm.masked.load.v128i8.p0(ptr {{align 128 %[^,]+|%[^,]+, i32 128}}, {{.*}} !tbaa
; CHECK: load <128 x i8>, ptr {{.*}}, align 128, !tbaa
; CHECK: @llvm.hexagon.V6.vlalignb.128B
; CHECK: @llvm.masked.load.v128i8.p0(ptr {{align 128 %[^,]+|%[^,]+, i32 128}}, {{.*}} !tbaa
; CHECK: @llvm.hexagon.V6.vlalignb.128B
; CHECK-NOT: load
; CHECK: ret
; COST-LABEL: @loads(
; COST-COUNT-2: load <64 x i16>, ptr {{.*}}, align 2
define <64 x i16> @loads(ptr %p) {
  %q = getelementptr i8, ptr %p, i32 128
  %a = load <64 x i16>, ptr %p, align 2, !tbaa !0
  %b = load <64 x i16>, ptr %q, align 2, !tbaa !0
  %sum = add <64 x i16> %a, %b
  ret <64 x i16> %sum
}

; The destination is never read, so no byte gets its old value written back.
; CHECK-LABEL: @stores(
; CHECK-NOT: load
; CHECK: @llvm.masked.store.v128i8.p0({{.*}}, ptr {{align 128 %[^,]+|%[^,]+, i32 128}},
; CHECK-NOT: load
; CHECK: store <128 x i8> {{.*}}, align 128
; CHECK-NOT: load
; CHECK: @llvm.masked.store.v128i8.p0({{.*}}, ptr {{align 128 %[^,]+|%[^,]+, i32 128}},
; CHECK-NEXT: ret
define void @stores(ptr %p, <128 x i8> %a, <128 x i8> %b) {
  %q = getelementptr i8, ptr %p, i32 128
  store <128 x i8> %a, ptr %p, align 1
  store <128 x i8> %b, ptr %q, align 1
  ret void
}

; CHECK-LABEL: @across_a_call(
; CHECK-COUNT-2: @llvm.masked.load
; CHECK: call void @unknown()
; CHECK-COUNT-2: @llvm.masked.load
define <128 x i8> @across_a_call(ptr noalias %p) {
  %q = getelementptr i8, ptr %p, i32 128
  %a = load <128 x i8>, ptr %p, align 1
  call void @unknown()
  %b = load <128 x i8>, ptr %q, align 1
  %sum = add <128 x i8> %a, %b
  ret <128 x i8> %sum
}

; CHECK-LABEL: @across_a_read(
; CHECK-COUNT-2: @llvm.masked.store
; CHECK: load i8, ptr %other
; CHECK-COUNT-2: @llvm.masked.store
define i8 @across_a_read(ptr %p, ptr %other, <128 x i8> %a) {
  %q = getelementptr i8, ptr %p, i32 128
  store <128 x i8> %a, ptr %p, align 1
  %v = load i8, ptr %other
  store <128 x i8> %a, ptr %q, align 1
  ret i8 %v
}

; CHECK-LABEL: @volatile(
; CHECK-NEXT: load volatile <128 x i8>, ptr %p, align 1
; CHECK-NEXT: store volatile <128 x i8> %a, ptr %p, align 1
define void @volatile(ptr %p) {
  %a = load volatile <128 x i8>, ptr %p, align 1
  store volatile <128 x i8> %a, ptr %p, align 1
  ret void
}

; Addresses wrap around, so the load reads part of what the first store writes.
; CHECK-LABEL: @offsets_wrap(
; CHECK-COUNT-2: @llvm.masked.store
; CHECK-COUNT-2: @llvm.masked.load
; CHECK-COUNT-2: @llvm.masked.store
define <128 x i8> @offsets_wrap(ptr %p, <128 x i8> %a) {
  %high = getelementptr i8, ptr %p, i32 2147483600
  %low = getelementptr i8, ptr %p, i32 -2147483648
  %below = getelementptr i8, ptr %p, i32 2147483590
  store <128 x i8> %a, ptr %high, align 1
  %b = load <128 x i8>, ptr %low, align 1
  store <128 x i8> %a, ptr %below, align 1
  ret <128 x i8> %b
}

!0 = !{!1, !1, i64 0}
!1 = !{!"short", !2}
!2 = !{!"root"}
