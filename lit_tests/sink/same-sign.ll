; A compare keeps samesign, which is new in LLVM 20.
; REQUIRES: llvm-since-20
; RUN: %opt -mtriple=x86_64 -passes=ferrule-sink -S %s | FileCheck %s

; CHECK: exit:
; CHECK-NEXT: %c = icmp samesign ult
define i32 @flag(i32 %a, i32 %b) {
  %c = icmp samesign ult i32 %a, %b
  br label %exit
exit:
  %r = select i1 %c, i32 %a, i32 9
  ret i32 %r
}
