; Nothing is put before a pad, in a catchswitch block, or in unreachable code.
; RUN: %opt -mtriple=x86_64-windows-msvc -passes='ferrule-sink' -S %s | FileCheck %s -check-prefix=CHECK
declare void @use(i64)
declare i32 @__CxxFrameHandler3(...)

; CHECK-LABEL: @pads(
; CHECK: %i = ptrtoint
; CHECK: catchpad within %switch []
; CHECK-NEXT: [[COPY:%.*]] = ptrtoint
; CHECK-NEXT: @use(i64 [[COPY]])
; CHECK: phi i64 [ %i, %dispatch ]
; CHECK-NEXT: cleanuppad within none [i64 %i]
; CHECK-NEXT: [[COPY:%.*]] = ptrtoint
; CHECK-NEXT: @use(i64 [[COPY]])
; CHECK: dead:
; CHECK-NEXT: @use(i64 %i)
define void @pads(ptr %p) personality ptr @__CxxFrameHandler3 {
entry:
  %i = ptrtoint ptr %p to i64
  invoke void @use(i64 0) to label %exit unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %catch] unwind label %cleanup
catch:
  %pad = catchpad within %switch []
  call void @use(i64 %i) ["funclet"(token %pad)]
  catchret from %pad to label %exit
cleanup:
  %late = phi i64 [ %i, %dispatch ]
  %clean = cleanuppad within none [i64 %i]
  call void @use(i64 %i) ["funclet"(token %clean)]
  cleanupret from %clean unwind to caller
dead:
  call void @use(i64 %i)
  br label %exit
exit:
  ret void
}

; A truncation of %wide would have to stand before the pad.
; CHECK-LABEL: @pad_uses_the_source(
; CHECK: cleanuppad within none [i32 %v]
define i64 @pad_uses_the_source(i32 %x) personality ptr @__CxxFrameHandler3 {
  %v = mul i32 %x, 3
  %wide = zext i32 %v to i64
  invoke void @use(i64 0) to label %exit unwind label %cleanup
cleanup:
  %clean = cleanuppad within none [i32 %v]
  cleanupret from %clean unwind to caller
exit:
  ret i64 %wide
}

; A block with a catchswitch has no room for one.
; CHECK-LABEL: @source_passes_a_catchswitch(
; CHECK: phi i32 [ %v, %dispatch ]
define i64 @source_passes_a_catchswitch(i32 %x) personality ptr @__CxxFrameHandler3 {
  %v = mul i32 %x, 3
  %wide = zext i32 %v to i64
  invoke void @use(i64 0) to label %exit unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %catch] unwind to caller
catch:
  %late = phi i32 [ %v, %dispatch ]
  %pad = catchpad within %switch []
  catchret from %pad to label %exit
exit:
  ret i64 %wide
}

; CHECK-LABEL: @asm_goto(
; CHECK: jump:
; CHECK-NEXT: %i = ptrtoint
; CHECK-NEXT: callbr
define i64 @asm_goto(ptr %p) {
  %i = ptrtoint ptr %p to i64
  br label %jump
jump:
  callbr void asm "", "!i"() to label %exit [label %exit]
exit:
  %r = phi i64 [ %i, %jump ], [ %i, %jump ]
  ret i64 %r
}
