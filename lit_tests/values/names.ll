; Values are named as LLVM names them, and the module is left as it is.
; RUN: %opt -passes='print<ferrule-values>' -disable-output %s 2>&1 | FileCheck %s --match-full-lines --implicit-check-not='function @skipped'
; RUN: opt -S %s -o %t.before
; RUN: %opt -passes='print<ferrule-values>' -S %s -o %t.after 2> %t.report
; RUN: diff %t.before %t.after

; CHECK:       variable @0 is 1
@0 = internal global i8 1

; CHECK-NEXT:  function @1
; CHECK-NEXT:    result is i128 2
; CHECK-NEXT:    %0 is unknown
; CHECK-NEXT:    %"two words" is unknown
; CHECK-NEXT:    block %1
; CHECK-NEXT:      %2 is 1
; CHECK-NEXT:      %named is 2
; CHECK-NEXT:    block %3 never runs
; CHECK-NEXT:    block %4
; CHECK-NEXT:      %5 is i128 2
; CHECK-NEXT:      %6 is @1
define i128 @1(i8 %0, i8 %"two words") {
  %2 = load i8, ptr @0
  store i8 1, ptr @0
  %named = add i8 %2, 1
  br label %4
3:
  br label %4
4:
  %5 = zext i8 %named to i128
  %6 = select i1 true, ptr @1, ptr null
  ret i128 %5
}

define void @skipped() noinline optnone {
  ret void
}
