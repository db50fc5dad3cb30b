; A dump taken between the pass's stages has its marks. A function with unknown callers keeps its form despite one.
; RUN: %opt -passes=ferrule-sroa -S %s | FileCheck %s --implicit-check-not=ferrule-sroa
@table = global ptr @taken

; CHECK: define i32 @external(i32 %unused)
define i32 @external(i32 %unused) "ferrule-sroa"="reshaped" {
  ret i32 0
}

; CHECK: define internal i32 @taken(i32 %unused)
define internal i32 @taken(i32 %unused) "ferrule-sroa"="reshaped" {
  ret i32 0
}

; CHECK: define linkonce_odr i32 @inline(i32 %unused)
define linkonce_odr i32 @inline(i32 %unused) "ferrule-sroa"="reshaped" {
  ret i32 0
}

define i32 @caller() "ferrule-sroa" {
  %r = call i32 @inline(i32 1)
  ret i32 %r
}
