; Constants of every type are folded, unless the result could differ at run time.
; LLVM 23 spells the handling of denormals in another way, and ignores the old one in text.
; RUN: %if llvm-since-23 %{sed 's/"denormal-fp-math"="[a-z,]*"/denormal_fpenv(dynamic)/'%} %else %{cat%} %s \
; RUN:   | %opt -passes=ferrule-sccp -S | FileCheck %s
@table = constant [2 x i32] [i32 7, i32 9]
@variable = global i32 7
declare void @use(...)

; CHECK-LABEL: @folds(
; CHECK: @use(i32 9, i128 18446744073709551616, <2 x i8> zeroinitializer, double 3.0{{.*}}, i32 9, i1 false, i8 -1)
define void @folds(<2 x i8> %v, i8 %x) {
  %at = getelementptr i32, ptr @table, i64 1
  %loaded = load i32, ptr %at
  %wide = shl i128 1, 64
  %vector = and <2 x i8> %v, zeroinitializer
  %float = fadd double 1.0, 2.0
  %frozen = freeze i32 %loaded
  %small = zext i8 %x to i32
  %sum = call { i32, i1 } @llvm.uadd.with.overflow(i32 %small, i32 1)
  %wrapped = extractvalue { i32, i1 } %sum, 1
  %decided = or i8 %x, -1
  call void (...) @use(i32 %loaded, i128 %wide, <2 x i8> %vector, double %float, i32 %frozen, i1 %wrapped, i8 %decided)
  ret void
}

; CHECK-LABEL: @stays(
; CHECK: @use(i32 %loaded, i32 %volatile, float %zero, float %tiny)
define void @stays(float %x) "denormal-fp-math"="dynamic,dynamic" {
  %loaded = load i32, ptr @variable
  %volatile = load volatile i32, ptr @table
  %zero = fmul float %x, 0.0
  %tiny = fadd float 0x36A0000000000000, 0x36A0000000000000
  call void (...) @use(i32 %loaded, i32 %volatile, float %zero, float %tiny)
  ret void
}
