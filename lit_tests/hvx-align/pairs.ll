; A phi of two registers gets its first value on its own version's way in, where the code generator cannot mistake it.
; RUN: %opt -mtriple=hexagon -mattr=+hvxv67,+hvx-length128b -passes=ferrule-hvx-align -S %s | FileCheck %s

; CHECK-LABEL: @pair(
; CHECK: call void @llvm.sideeffect
; CHECK-NEXT: br label %loop{{$}}
; CHECK: call void @llvm.sideeffect
; CHECK-NEXT: br label %loop.copy{{$}}
define <128 x i16> @pair(ptr %p, i32 %stride, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %row = phi ptr [ %p, %entry ], [ %later, %loop ]
  %sum = phi <128 x i16> [ zeroinitializer, %entry ], [ %more, %loop ]
  %a = load <128 x i16>, ptr %row, align 2
  %more = add <128 x i16> %sum, %a
  %later = getelementptr i8, ptr %row, i32 %stride
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret <128 x i16> %more
}
