; Each operation is read with its own sign, and gives poison only where its flags and operands say so.
; RUN: %opt -passes=ferrule-sccp -S %s | FileCheck %s
declare void @use(...)
declare i32 @opaque(i32)

; The last operand says whether zero, or the least number, gives poison.
; CHECK-LABEL: @poison_flags(
; CHECK: @use(i8 8, i8 8, i8 -128, i8 0, i8 poison, i8 poison, i8 poison)
define void @poison_flags() {
  %leading = call i8 @llvm.ctlz(i8 0, i1 false)
  %trailing = call i8 @llvm.cttz(i8 0, i1 false)
  %size = call i8 @llvm.abs(i8 -128, i1 false)
  %ones = call i8 @llvm.ctpop(i8 0)
  %no_leading = call i8 @llvm.ctlz(i8 0, i1 true)
  %no_trailing = call i8 @llvm.cttz(i8 0, i1 true)
  %no_size = call i8 @llvm.abs(i8 -128, i1 true)
  call void (...) @use(i8 %leading, i8 %trailing, i8 %size, i8 %ones, i8 %no_leading, i8 %no_trailing, i8 %no_size)
  ret void
}

; CHECK-LABEL: @quotients(
; CHECK: @use(i8 22, i8 -14, i8 2, i8 -2, i8 39, i8 -25)
define void @quotients() {
  %a = udiv i8 -100, 7
  %b = sdiv i8 -100, 7
  %c = urem i8 -100, 7
  %d = srem i8 -100, 7
  %e = lshr i8 -100, 2
  %f = ashr i8 -100, 2
  call void (...) @use(i8 %a, i8 %b, i8 %c, i8 %d, i8 %e, i8 %f)
  ret void
}

; CHECK-LABEL: @intrinsics(
; CHECK: @use(i8 100, i8 -100, i8 -100, i8 100, i8 -1, i8 0, i8 0, i8 127, i8 1, i8 2)
define void @intrinsics() {
  %a = call i8 @llvm.umin(i8 100, i8 -100)
  %b = call i8 @llvm.smin(i8 100, i8 -100)
  %c = call i8 @llvm.umax(i8 100, i8 -100)
  %d = call i8 @llvm.smax(i8 100, i8 -100)
  %e = call i8 @llvm.uadd.sat(i8 100, i8 -100)
  %f = call i8 @llvm.sadd.sat(i8 100, i8 -100)
  %g = call i8 @llvm.usub.sat(i8 100, i8 -100)
  %h = call i8 @llvm.ssub.sat(i8 100, i8 -100)
  %i = call i8 @llvm.ctlz(i8 100, i1 false)
  %j = call i8 @llvm.cttz(i8 100, i1 false)
  call void (...) @use(i8 %a, i8 %b, i8 %c, i8 %d, i8 %e, i8 %f, i8 %g, i8 %h, i8 %i, i8 %j)
  ret void
}

; CHECK-LABEL: @overflows(
; CHECK: @use({ i8, i1 } { i8 0, i1 true }, { i8, i1 } zeroinitializer)
; CHECK: @use({ i8, i1 } { i8 2, i1 true }, { i8, i1 } { i8 2, i1 false })
; CHECK: @use({ i8, i1 } { i8 -2, i1 true }, { i8, i1 } { i8 -2, i1 false })
define void @overflows() {
  %a = call { i8, i1 } @llvm.uadd.with.overflow(i8 1, i8 -1)
  %b = call { i8, i1 } @llvm.sadd.with.overflow(i8 1, i8 -1)
  call void (...) @use({ i8, i1 } %a, { i8, i1 } %b)
  %c = call { i8, i1 } @llvm.usub.with.overflow(i8 1, i8 -1)
  %d = call { i8, i1 } @llvm.ssub.with.overflow(i8 1, i8 -1)
  call void (...) @use({ i8, i1 } %c, { i8, i1 } %d)
  %e = call { i8, i1 } @llvm.umul.with.overflow(i8 2, i8 -1)
  %f = call { i8, i1 } @llvm.smul.with.overflow(i8 2, i8 -1)
  call void (...) @use({ i8, i1 } %e, { i8, i1 } %f)
  ret void
}

; One poison operand need not make the whole result poison.
; CHECK-LABEL: @partly_poison(
; CHECK: @use(<2 x i8> %lanes, [2 x i8] %array, <2 x i8> %chosen, <2 x i8> <i8 1, i8 poison>, i1 %known)
define void @partly_poison(<2 x i8> %v, <2 x i1> %c, i8 %x) {
  %lanes = insertelement <2 x i8> poison, i8 %x, i32 0
  %array = insertvalue [2 x i8] poison, i8 %x, 0
  %chosen = select <2 x i1> %c, <2 x i8> %v, <2 x i8> poison
  %one = insertelement <2 x i8> poison, i8 1, i32 0
  %known = call i1 @llvm.is.constant(i8 %x)
  call void (...) @use(<2 x i8> %lanes, [2 x i8] %array, <2 x i8> %chosen, <2 x i8> %one, i1 %known)
  ret void
}

; A call need not pass poison on, and undef is not poison.
; CHECK-LABEL: @not_poison(
; CHECK: @use(i1 {{%known|true}}, i128 {{%product|0}}, i128 %sum, float {{%float|0.0+e.00}})
define void @not_poison(i128 %x) {
  %known = call i1 @llvm.is.constant(i8 poison)
  %product = mul i128 undef, 2
  %sum = add i128 %x, 1
  %float = uitofp i8 undef to float
  call void (...) @use(i1 %known, i128 %product, i128 %sum, float %float)
  ret void
}

; A vector of conditions chooses lane by lane.
; CHECK-LABEL: @lanes(
; CHECK: @use(<2 x i8> <i8 1, i8 4>, <2 x i8> %mixed)
define void @lanes(<2 x i8> %a, <2 x i8> %b) {
  %known = select <2 x i1> <i1 true, i1 false>, <2 x i8> <i8 1, i8 2>, <2 x i8> <i8 3, i8 4>
  %mixed = select <2 x i1> <i1 true, i1 false>, <2 x i8> %a, <2 x i8> %b
  call void (...) @use(<2 x i8> %known, <2 x i8> %mixed)
  ret void
}

; CHECK-LABEL: @decided_select(
; CHECK-NEXT: @use(i8 %a, i8 %b)
define void @decided_select(i8 %a, i8 %b) {
  %first = select i1 true, i8 %a, i8 %b
  %second = select i1 false, i8 %a, i8 %b
  call void (...) @use(i8 %first, i8 %second)
  ret void
}

; Constants do not decide what these give.
; CHECK-LABEL: @effects(
; CHECK: @use(i32 %old, i32 %next, i32 %copied, i32 %scale, i32 %result)
define void @effects() personality ptr @use {
  %old = atomicrmw add ptr poison, i32 1 monotonic
  %next = va_arg ptr poison, i32
  %copied = call i32 asm "", "=r,0"(i32 1)
  %result = call i32 @opaque(i32 1)
  %scale = call i32 @llvm.vscale.i32()
  invoke void (...) @use(i32 %old, i32 %next, i32 %copied, i32 %scale, i32 %result) to label %done unwind label %pad
done:
  ret void
pad:
; CHECK: %caught = landingpad
; CHECK: resume ptr %caught
  %caught = landingpad ptr catch ptr null
  resume ptr %caught
}
