; A copy has the original's location, and the variable keeps its value in every block.
; RUN: %opt -mtriple=x86_64 -passes='debugify,function(ferrule-sink)' -S %s | FileCheck %s

; CHECK: #dbg_value(i32 %a, {{.*}} DW_OP_eq
; CHECK: %c = icmp eq i32 %a, 5, !dbg [[LINE:![0-9]+]]
; CHECK: [[LINE]] = !DILocation(line: 1,
define i32 @f(i32 %a) {
  %c = icmp eq i32 %a, 5
  br label %exit
exit:
  %r = select i1 %c, i32 1, i32 9
  ret i32 %r
}
