; A variable's stores go only with its loads, even where a debug counter has kept those from being replaced before.
; RUN: %opt -passes=ferrule-ipsccp -debug-counter=ferrule-sccp-constant=99 -S %s | FileCheck %s
; CHECK-NOT: store
; CHECK: ret i32 7
@cell = internal global i32 undef

define i32 @f() {
  store i32 7, ptr @cell
  %v = load i32, ptr @cell
  ret i32 %v
}
