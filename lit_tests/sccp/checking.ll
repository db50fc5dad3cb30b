; The checking mode asserts each fact at run time. With its promise taken away afterwards, a fact here can fail.
; RUN: %opt -passes='ferrule-sccp<check>' -S %s | sed 's/range(i32 1, 3)//' > %t.ll
; RUN: clang -w %t.ll %root/bench/programs/check.c -o %t && %t
; RUN: not %t with many more arguments 2>&1 | FileCheck %s
; CHECK: fact 1 does not hold

define i32 @main(i32 range(i32 1, 3) %count) {
  ret i32 0
}
