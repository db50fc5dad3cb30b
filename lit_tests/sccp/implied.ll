; A condition says no more than it tests: not of other values, nor of undef, nor of types that have no ranges.
; RUN: %opt -passes=ferrule-sccp -S %s | FileCheck %s
@cell = global i32 0
declare void @use(...)

; CHECK-LABEL: @another_operand(
; CHECK: @use(i1 true, i1 %other, i1 %signed)
define void @another_operand(i32 %x, i32 %y, i32 %z) {
  %c = icmp ult i32 %x, %y
  call void @llvm.assume(i1 %c)
  %same = icmp ule i32 %x, %y
  %other = icmp ule i32 %x, %z
  %signed = icmp sle i32 %x, %y
  call void (...) @use(i1 %same, i1 %other, i1 %signed)
  ret void
}

; The order turns round for the right operand, and does not hold in the other reading.
; CHECK-LABEL: @on_the_right(
; CHECK: @use(i1 true, i1 %above)
define void @on_the_right(i32 %x) {
  %c = icmp ult i32 9, %x
  call void @llvm.assume(i1 %c)
  %large = icmp ugt i32 %x, 9
  %above = icmp sgt i32 %x, 9
  call void (...) @use(i1 %large, i1 %above)
  ret void
}

; CHECK-LABEL: @chosen(
; CHECK: @use(i1 true, i1 true, i1 %ten)
define void @chosen(i32 noundef %x) {
  %c = icmp ugt i32 10, %x
  %least = select i1 %c, i32 %x, i32 10
  %most = select i1 %c, i32 10, i32 %x
  %small = icmp ule i32 %least, 10
  %large = icmp uge i32 %most, 10
  %ten = icmp eq i32 %most, 10
  call void (...) @use(i1 %small, i1 %large, i1 %ten)
  ret void
}

; Wide integers and constants are not refined.
; CHECK-LABEL: @no_ranges(
; CHECK: @use(i128 %x, i128 %chosen, ptr @cell)
define void @no_ranges(i128 noundef %x, ptr %p) {
  %five = icmp eq i128 %x, 5
  %chosen = select i1 %five, i128 %x, i128 7
  call void @llvm.assume(i1 %five)
  %named = icmp eq ptr %p, @cell
  call void @llvm.assume(i1 %named)
  call void @llvm.assume(i1 true) ["align"(ptr @cell, i64 4)]
  call void (...) @use(i128 %x, i128 %chosen, ptr @cell)
  ret void
}

; Many values have these bits, this quotient or this product.
; CHECK-LABEL: @not_reversible(
; CHECK: @use(i32 %a, i32 %b, i32 %c, i8 -1)
define void @not_reversible(i32 %a, i32 %b, i32 %c, i8 %d) {
  %low = trunc i32 %a to i8
  %a.is = icmp eq i8 %low, 1
  call void @llvm.assume(i1 %a.is)
  %quotient = udiv i32 %b, 3
  %b.is = icmp eq i32 %quotient, 1
  call void @llvm.assume(i1 %b.is)
  %product = mul i32 %c, 2
  %c.is = icmp eq i32 %product, 2
  call void @llvm.assume(i1 %c.is)
  %wide = sext i8 %d to i32
  %d.is = icmp eq i32 %wide, -1
  call void @llvm.assume(i1 %d.is)
  call void (...) @use(i32 %a, i32 %b, i32 %c, i8 %d)
  ret void
}

; Equal pointers share their low bits, and unequal ones do not.
; CHECK-LABEL: @equal_pointers(
; CHECK: store i8 0, ptr %p, align 16
; CHECK: store i8 0, ptr %p, align 1{{$}}
define void @equal_pointers(ptr %p, ptr align 16 %q) {
  %same = icmp eq ptr %p, %q
  br i1 %same, label %yes, label %no
yes:
  store i8 0, ptr %p
  ret void
no:
  store i8 0, ptr %p
  ret void
}

; What follows for the source of a cast has the source's width, even once it may be undef.
; CHECK-LABEL: @narrow_source(
; CHECK: @use(i8 5)
define void @narrow_source(i32 %limit) {
entry:
  br label %head
head:
  %x = phi i8 [ 5, %entry ], [ undef, %body ]
  %wide = zext i8 %x to i32
  %below = icmp ult i32 %wide, %limit
  br i1 %below, label %body, label %done
body:
  %leading = call i8 @llvm.ctlz(i8 %x, i1 false)
  call void (...) @use(i8 %leading)
  br label %head
done:
  ret void
}
