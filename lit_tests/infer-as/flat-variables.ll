; NVPTX puts the variables of the flat space in global memory. No other target does.
; RUN: %opt -mtriple=nvptx64 -passes=ferrule-infer-as -S %s | FileCheck %s
; RUN: %opt -mtriple=amdgcn-amd-amdhsa -passes=ferrule-infer-as -S %s | FileCheck %s -check-prefix=OTHER
; OTHER-NOT: addrspace(1)
@text = private constant [6 x i8] c"first\00"
@counts = global [4 x i8] zeroinitializer
@declared = external global i8
@replaceable = weak global i8 0
@texture = global i64 0
@llvm.own = global i8 0

; CHECK-LABEL: @letter(ptr addrspace(1) %text,
; CHECK: load i8, ptr addrspace(1)
define internal i8 @letter(ptr %text, i64 %i) {
  %at = getelementptr inbounds i8, ptr %text, i64 %i
  %letter = load i8, ptr %at
  ret i8 %letter
}

; CHECK-LABEL: @defined(
; CHECK: store i8 %letter, ptr addrspace(1) getelementptr
define void @defined(i64 %i) {
  %letter = call i8 @letter(ptr @text, i64 %i)
  store i8 %letter, ptr getelementptr inbounds (i8, ptr @counts, i64 2)
  ret void
}

; CHECK-LABEL: @not_moved(
; CHECK-NEXT: store i8 1, ptr @declared
; CHECK-NEXT: store i8 1, ptr @replaceable
; CHECK-NEXT: store i8 1, ptr @texture
; CHECK-NEXT: store i8 1, ptr @llvm.own
define void @not_moved() {
  store i8 1, ptr @declared
  store i8 1, ptr @replaceable
  store i8 1, ptr @texture
  store i8 1, ptr @llvm.own
  ret void
}

!nvvm.annotations = !{!0}
!0 = !{ptr @texture, !"texture", i32 1}
