; Of a value and its extension, only the extension leaves the block.
; RUN: %opt -mtriple=x86_64 -passes='ferrule-sink' -S %s | FileCheck %s -check-prefix=CHECK
; RUN: %opt -mtriple=x86_64 -passes='ferrule-sink<no-extensions>' -S %s | FileCheck %s -check-prefix=OFF
declare void @use(i32, i64)

; %v may be negative where %wide is not used, so nneg must go.
; CHECK-LABEL: @both_leave(
; CHECK: %wide = zext i32 %v to i64
; CHECK: exit:
; CHECK-NEXT: [[LOW:%.*]] = trunc i64 %wide to i32
; CHECK-NEXT: @use(i32 [[LOW]], i64 %wide)
; OFF: @use(i32 %v, i64 %wide)
define void @both_leave(i32 %x) {
  %v = mul i32 %x, 3
  %wide = zext nneg i32 %v to i64
  br label %exit
exit:
  call void @use(i32 %v, i64 %wide)
  ret void
}

; CHECK-LABEL: @only_the_value_leaves(
; CHECK-NOT: trunc
define i32 @only_the_value_leaves(i32 %x) {
  %v = mul i32 %x, 3
  %wide = sext i32 %v to i64
  call void @use(i32 0, i64 %wide)
  br label %exit
exit:
  ret i32 %v
}
