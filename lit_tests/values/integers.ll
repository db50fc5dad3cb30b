; Ranges, known bits and congruences, and how each sharpens the others.
; RUN: %opt -passes='print<ferrule-values>' -disable-output %s 2>&1 | FileCheck %s --match-full-lines

; CHECK:       function @ranges
; CHECK-NEXT:    result is in [-5, 100]
; CHECK-NEXT:    %byte is unknown
; CHECK-NEXT:    %small is in [-5, 5]
; CHECK-NEXT:    block %entry
; CHECK-NEXT:      %wide is in [0, 255]
; CHECK-NEXT:      %sum is in [-5, 260]
; CHECK-NEXT:      %least is in [-5, 100]
; CHECK-NEXT:      %fits is true
define i32 @ranges(i8 %byte, i32 range(i32 -5, 6) %small) {
entry:
  %wide = zext i8 %byte to i32
  %sum = add i32 %wide, %small
  %least = call i32 @llvm.smin.i32(i32 %sum, i32 100)
  %fits = icmp slt i32 %least, 101
  ret i32 %least
}

; CHECK-NEXT:  function @bits
; CHECK-NEXT:    result is in [4, 7]
; CHECK-NEXT:    %x is unknown
; CHECK-NEXT:    block %entry
; CHECK-NEXT:      %masked is in [0, 240] with bits 0xf clear
; CHECK-NEXT:      %odd is in [1, 241] with bits 0xe clear with bits 0x1 set
; CHECK-NEXT:      %low is 1
; CHECK-NEXT:      %zeros is in [4, 7]
define i32 @bits(i32 %x) {
entry:
  %masked = and i32 %x, 240
  %odd = or i32 %masked, 1
  %low = and i32 %odd, 15
  %zeros = call i32 @llvm.cttz.i32(i32 %masked, i1 true)
  ret i32 %zeros
}

; CHECK-NEXT:  function @congruences
; CHECK-NEXT:    %byte is unknown
; CHECK-NEXT:    %any is unknown
; CHECK-NEXT:    block %entry
; CHECK-NEXT:      %wide is in [0, 255]
; CHECK-NEXT:      %triple is in [0, 765] and 0 modulo 3
; CHECK-NEXT:      %shifted is in [2, 767] and 2 modulo 3
; CHECK-NEXT:      %rest is 2
; CHECK-NEXT:      %wrapping is unknown
define void @congruences(i8 %byte, i32 %any) {
entry:
  %wide = zext i8 %byte to i32
  %triple = mul i32 %wide, 3
  %shifted = add i32 %triple, 2
  %rest = urem i32 %shifted, 3
  %wrapping = mul i32 %any, 3
  ret void
}

; CHECK-NEXT:  function @poison
; CHECK-NEXT:    %x is unknown
; CHECK-NEXT:    block %entry
; CHECK-NEXT:      %high is in [-2147483616, 2147483647] with bits 0x20 set
; CHECK-NEXT:      %shifted is poison or never computed
; CHECK-NEXT:      %frozen is unknown
define void @poison(i32 %x) {
entry:
  %high = or i32 %x, 32
  %shifted = shl i32 1, %high
  %frozen = freeze i32 %shifted
  ret void
}
