; The register's width comes from the target's features. Without HVX the pass does nothing.
; DEFINE: %{run} = %opt -passes='ferrule-hvx-align<force>' -S %s
; RUN: %{run} -mtriple=hexagon -mattr=+hvxv60,+hvx-length64b | llc -mcpu=hexagonv60 \
; RUN:   | FileCheck %s -check-prefix=SHORT -implicit-check-not=vmemu
; RUN: %{run} -mtriple=hexagon | FileCheck %s -check-prefix=NONE
; RUN: %{run} -mtriple=x86_64 -mattr=+avx512bw | FileCheck %s -check-prefix=NONE
; RUN: %{run} -mtriple=i686 -mattr=+avx512bw | FileCheck %s -check-prefix=NONE

; SHORT: and({{.*}},#-64)
; SHORT: vlalign
; NONE: load <64 x i8>, ptr %p, align 1
; NONE-NEXT: store <64 x i8> %a, ptr %q, align 1
define void @copy(ptr %p, ptr %q) {
  %a = load <64 x i8>, ptr %p, align 1
  store <64 x i8> %a, ptr %q, align 1
  ret void
}
