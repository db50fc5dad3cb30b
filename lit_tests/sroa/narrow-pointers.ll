; With 16 bits, an offset of 16384 words wraps to the first byte.
; RUN: %opt -passes=ferrule-sroa -data-layout=e-p:16:16 -S %s | FileCheck %s
; RUN: %opt -passes=ferrule-sroa -data-layout=e-p:32:32 -S %s | FileCheck %s --check-prefix=WIDE
; WIDE: ret i8 1

; CHECK: %r = load i8, ptr %a
; CHECK-NEXT: ret i8 %r
define i8 @wraps(i16 %x) {
  %a = alloca [4 x i8]
  store i8 1, ptr %a
  %m = and i16 %x, 1
  %i = or i16 %m, 16384
  %p = getelementptr i32, ptr %a, i16 %i
  store i8 2, ptr %p
  %r = load i8, ptr %a
  ret i8 %r
}
