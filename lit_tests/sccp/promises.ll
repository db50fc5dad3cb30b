; What other code relies on stays true.
; RUN: %opt -passes=ferrule-ipsccp -S %s | FileCheck %s

; CHECK: @owner = internal global
@owner = internal global i32 1
@record = global i32 0, !associated !{ptr @owner}
@aligned = global i32 0, align 64

; A later pass may hoist the call out of its guard.
; CHECK-LABEL: @divide(i32 %x)
; CHECK-NEXT: @llvm.umax
define internal i32 @divide(i32 %x) speculatable {
  %safe = call i32 @llvm.umax(i32 %x, i32 1)
  %r = udiv i32 100, %safe
  ret i32 %r
}

; The alignment is part of how it is passed.
; CHECK-LABEL: define internal void @by_reference(ptr byref(i32) align 4 %p)
define internal void @by_reference(ptr byref(i32) align 4 %p) {
  ret void
}

define i32 @caller(i32 range(i32 1, 9) %x, i64 %i) {
  %p = getelementptr [16 x i32], ptr @aligned, i64 %i
  call void @by_reference(ptr byref(i32) align 4 %p)
  %r = call i32 @divide(i32 %x)
  ret i32 %r
}

; CHECK-LABEL: @tail(
; CHECK: ret { i32, i1 } %r
define { i32, i1 } @tail(i32 %a, i32 %b) {
  %r = musttail call { i32, i1 } @llvm.uadd.with.overflow(i32 1, i32 2) ["tag"()]
  ret { i32, i1 } %r
}
