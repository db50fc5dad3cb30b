; Alignment that can be proved is recorded, and a known misalignment needs no rounding.
; RUN: %opt -mtriple=hexagon -mattr=+hvxv67,+hvx-length128b -passes=ferrule-hvx-align -S %s | FileCheck %s

; CHECK-LABEL: @by_attribute_and_stride(
; CHECK: %a = load <128 x i8>, ptr %q, align 128
define <128 x i8> @by_attribute_and_stride(ptr align 128 %p, i32 %i) {
  %q = getelementptr [256 x i8], ptr %p, i32 %i
  %a = load <128 x i8>, ptr %q, align 1
  ret <128 x i8> %a
}

; CHECK-LABEL: @by_assumption(
; CHECK: store <128 x i8> %a, ptr %p, align 128
define void @by_assumption(ptr %p, <128 x i8> %a) {
  call void @llvm.assume(i1 true) ["align"(ptr %p, i32 128)]
  store <128 x i8> %a, ptr %p, align 1
  ret void
}

; CHECK-LABEL: @stride_too_short(
; CHECK: %a = load <128 x i8>, ptr %q, align 1{{$}}
define <128 x i8> @stride_too_short(ptr align 128 %p, i32 %i) {
  %q = getelementptr [64 x i8], ptr %p, i32 %i
  %a = load <128 x i8>, ptr %q, align 1
  ret <128 x i8> %a
}

; CHECK-LABEL: @by_a_neighbour(
; CHECK-NOT: ptrtoint
; CHECK: @llvm.hexagon.V6.valignbi.128B({{.*}}, i32 3)
define <128 x i8> @by_a_neighbour(ptr %p) {
  %q = getelementptr i8, ptr %p, i32 3
  %a = load <128 x i8>, ptr %q, align 1
  %b = load <128 x i8>, ptr %p, align 128
  %sum = add <128 x i8> %a, %b
  ret <128 x i8> %sum
}

; The call may never return, and then nothing says that %p is aligned.
; CHECK-LABEL: @neighbour_after_a_call(
; CHECK: store <128 x i8> %a, ptr %{{.*}}, align 1{{$}}
; CHECK: @may_not_return
define void @neighbour_after_a_call(ptr %p, <128 x i8> %a) {
  %q = getelementptr i8, ptr %p, i32 256
  store <128 x i8> %a, ptr %q, align 1
  call void @may_not_return()
  store <128 x i8> %a, ptr %p, align 128
  ret void
}
declare void @may_not_return()

; With an empty mask, the neighbours may have any address.
; CHECK-LABEL: @masked_neighbours(
; CHECK: %b = load <128 x i8>, ptr %{{.*}}, align 1{{$}}
define <128 x i8> @masked_neighbours(ptr %p, <128 x i8> %a, <128 x i1> %mask) {
  %q = getelementptr i8, ptr %p, i32 256
  call void @llvm.masked.store(<128 x i8> %a, ptr %p, i32 128, <128 x i1> %mask)
  %b = load <128 x i8>, ptr %q, align 1
  call void @llvm.masked.store(<128 x i8> %a, ptr %p, i32 128, <128 x i1> %mask)
  ret <128 x i8> %b
}
