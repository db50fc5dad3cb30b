; Vectors have a range that holds of each lane, and integers of up to 128 bits have a range.
; RUN: %opt -passes='print<ferrule-values>' -disable-output %s 2>&1 | FileCheck %s
; RUN: %opt -passes=ferrule-ipsccp -S %s | FileCheck %s --check-prefix=IR
; RUN: %opt -passes='ferrule-ipsccp<check>' -S %s | FileCheck %s --check-prefix=ASSERTS

declare void @use(...)

; CHECK-LABEL: function @lanes
; CHECK: %sum is in [1, 260]
; CHECK: %never is false
; CHECK: %mixed is in [0, 260]
; CHECK: %chosen is in [0, 260]
; CHECK: %lane is in [1, 260]
; CHECK: %built is <2 x i8> <i8 1, i8 5>
; CHECK: %some is in [1, 3]
; CHECK: %rest.undef is unknown
; CHECK: %lane.undef is unknown
; CHECK: %scalable is unknown
; IR: %sum = add nuw nsw <2 x i16>
; IR: %signed = icmp slt <2 x i16> %sum, %wide
; IR: @use(<2 x i1> zeroinitializer,
; ASSERTS: icmp uge <2 x i16> %sum,
define void @lanes(<2 x i8> %v, <2 x i1> %c, i32 %i, i8 %x, <vscale x 2 x i8> %s) {
  %wide = zext <2 x i8> %v to <2 x i16>
  %sum = add <2 x i16> %wide, <i16 1, i16 5>
  %never = icmp eq <2 x i16> %sum, zeroinitializer
  %signed = icmp slt <2 x i16> %sum, %wide
  %mixed = shufflevector <2 x i16> %sum, <2 x i16> %wide, <2 x i32> <i32 0, i32 2>
  %chosen = select <2 x i1> %c, <2 x i16> %sum, <2 x i16> %wide
  %lane = extractelement <2 x i16> %sum, i32 %i
  %half = insertelement <2 x i8> poison, i8 1, i32 0
  %built = insertelement <2 x i8> %half, i8 5, i32 1
  %low = and i8 %x, 2
  %odd = or i8 %low, 1
  %some = insertelement <2 x i8> poison, i8 %odd, i32 0
  %rest.undef = insertelement <2 x i8> undef, i8 %odd, i32 0
  %lane.undef = and <2 x i8> %v, <i8 1, i8 undef>
  %scalable = zext <vscale x 2 x i8> %s to <vscale x 2 x i16>
  call void (...) @use(<2 x i1> %never, <2 x i1> %signed)
  ret void
}

; CHECK-LABEL: function @wide
; CHECK: %high is in [0, 99]
; CHECK: %index is in [0, 99]
; CHECK: %fits is true
; CHECK: %negative is in [-128, 127]
; CHECK: %wraps is unknown
; CHECK: %wider is unknown
; CHECK: at %tested, %any is in [0, 9]
; CHECK: %count is unknown
; ASSERTS: icmp ule i128 {{%.+}}, 99
define void @wide(i64 %hash, i8 %x, i128 %any, i1 %c) {
entry:
  %extended = zext i64 %hash to i128
  %product = mul i128 %extended, 100
  %high = lshr i128 %product, 64
  %index = trunc i128 %high to i64
  %fits = icmp ult i128 %high, 100
  %negative = sext i8 %x to i128
  %wraps = mul i128 %product, %product
  %wider = zext i64 %hash to i129
  %small = icmp ult i128 %any, 10
  br i1 %small, label %then, label %done
then:
  %tested = add i128 %any, 1
  br label %loop
loop:
  %count = phi i128 [ 0, %then ], [ %next, %loop ]
  %next = add i128 %count, 1
  br i1 %c, label %loop, label %done
done:
  ret void
}
