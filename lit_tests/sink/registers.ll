; All the copies together keep no more operands alive than there are registers of their class.
; RUN: %opt -mtriple=x86_64 -passes=ferrule-sink -pass-remarks-missed=ferrule -S %s -o %t.ll 2>%t.err
; RUN: FileCheck %s < %t.ll
; RUN: grep 'no register is free for its operands on the way' %t.err | count 3
; RUN: llc -disable-cgp < %t.ll | not grep Spill

; Three fit.
; CHECK-LABEL: @few(
; CHECK: join:
; CHECK-COUNT-3: icmp
define void @few(ptr %in, ptr %out, i1 %c) {
entry:
  %a0 = load volatile i64, ptr %in
  %b0 = load volatile i64, ptr %in
  %m0 = icmp ult i64 %a0, %b0
  %a1 = load volatile i64, ptr %in
  %b1 = load volatile i64, ptr %in
  %m1 = icmp ult i64 %a1, %b1
  %a2 = load volatile i64, ptr %in
  %b2 = load volatile i64, ptr %in
  %m2 = icmp ult i64 %a2, %b2
  br i1 %c, label %side, label %join
side:
  store volatile i64 0, ptr %out
  br label %join
join:
  %s0 = select i1 %m0, i64 3, i64 1000
  store volatile i64 %s0, ptr %out
  %s1 = select i1 %m1, i64 4, i64 1000
  store volatile i64 %s1, ptr %out
  %s2 = select i1 %m2, i64 5, i64 1000
  store volatile i64 %s2, ptr %out
  ret void
}

; Eight do not.
; CHECK-LABEL: @many(
; CHECK: %m0 = icmp
; CHECK: join:
define void @many(ptr %in, ptr %out, i1 %c) {
entry:
  %a0 = load volatile i64, ptr %in
  %b0 = load volatile i64, ptr %in
  %m0 = icmp ult i64 %a0, %b0
  %a1 = load volatile i64, ptr %in
  %b1 = load volatile i64, ptr %in
  %m1 = icmp ult i64 %a1, %b1
  %a2 = load volatile i64, ptr %in
  %b2 = load volatile i64, ptr %in
  %m2 = icmp ult i64 %a2, %b2
  %a3 = load volatile i64, ptr %in
  %b3 = load volatile i64, ptr %in
  %m3 = icmp ult i64 %a3, %b3
  %a4 = load volatile i64, ptr %in
  %b4 = load volatile i64, ptr %in
  %m4 = icmp ult i64 %a4, %b4
  %a5 = load volatile i64, ptr %in
  %b5 = load volatile i64, ptr %in
  %m5 = icmp ult i64 %a5, %b5
  %a6 = load volatile i64, ptr %in
  %b6 = load volatile i64, ptr %in
  %m6 = icmp ult i64 %a6, %b6
  %a7 = load volatile i64, ptr %in
  %b7 = load volatile i64, ptr %in
  %m7 = icmp ult i64 %a7, %b7
  br i1 %c, label %side, label %join
side:
  store volatile i64 0, ptr %out
  br label %join
join:
  %s0 = select i1 %m0, i64 3, i64 1000
  store volatile i64 %s0, ptr %out
  %s1 = select i1 %m1, i64 4, i64 1000
  store volatile i64 %s1, ptr %out
  %s2 = select i1 %m2, i64 5, i64 1000
  store volatile i64 %s2, ptr %out
  %s3 = select i1 %m3, i64 6, i64 1000
  store volatile i64 %s3, ptr %out
  %s4 = select i1 %m4, i64 7, i64 1000
  store volatile i64 %s4, ptr %out
  %s5 = select i1 %m5, i64 8, i64 1000
  store volatile i64 %s5, ptr %out
  %s6 = select i1 %m6, i64 9, i64 1000
  store volatile i64 %s6, ptr %out
  %s7 = select i1 %m7, i64 10, i64 1000
  store volatile i64 %s7, ptr %out
  ret void
}

; Floats have registers of their own, and a compare frees none of those.
; CHECK-LABEL: @floats(
; CHECK: %m0 = fcmp
; CHECK: join:
; CHECK-COUNT-5: fcmp
define void @floats(ptr %in, ptr %out, i1 %c) {
entry:
  %a0 = load volatile double, ptr %in
  %b0 = load volatile double, ptr %in
  %m0 = fcmp olt double %a0, %b0
  %a1 = load volatile double, ptr %in
  %b1 = load volatile double, ptr %in
  %m1 = fcmp olt double %a1, %b1
  %a2 = load volatile double, ptr %in
  %b2 = load volatile double, ptr %in
  %m2 = fcmp olt double %a2, %b2
  %a3 = load volatile double, ptr %in
  %b3 = load volatile double, ptr %in
  %m3 = fcmp olt double %a3, %b3
  %a4 = load volatile double, ptr %in
  %b4 = load volatile double, ptr %in
  %m4 = fcmp olt double %a4, %b4
  %a5 = load volatile double, ptr %in
  %b5 = load volatile double, ptr %in
  %m5 = fcmp olt double %a5, %b5
  %a6 = load volatile double, ptr %in
  %b6 = load volatile double, ptr %in
  %m6 = fcmp olt double %a6, %b6
  %a7 = load volatile double, ptr %in
  %b7 = load volatile double, ptr %in
  %m7 = fcmp olt double %a7, %b7
  br i1 %c, label %side, label %join
side:
  store volatile i64 0, ptr %out
  br label %join
join:
  %s0 = select i1 %m0, i64 3, i64 1000
  store volatile i64 %s0, ptr %out
  %s1 = select i1 %m1, i64 4, i64 1000
  store volatile i64 %s1, ptr %out
  %s2 = select i1 %m2, i64 5, i64 1000
  store volatile i64 %s2, ptr %out
  %s3 = select i1 %m3, i64 6, i64 1000
  store volatile i64 %s3, ptr %out
  %s4 = select i1 %m4, i64 7, i64 1000
  store volatile i64 %s4, ptr %out
  %s5 = select i1 %m5, i64 8, i64 1000
  store volatile i64 %s5, ptr %out
  %s6 = select i1 %m6, i64 9, i64 1000
  store volatile i64 %s6, ptr %out
  %s7 = select i1 %m7, i64 10, i64 1000
  store volatile i64 %s7, ptr %out
  ret void
}

; A cast of a constant is how ConstantHoisting has a costly one built only once.
; CHECK-LABEL: @hoisted(
; CHECK-NEXT: %wide = bitcast
; CHECK-NOT: bitcast
define i64 @hoisted(i64 %x) {
  %wide = bitcast i64 81985529216486895 to i64
  br label %next
next:
  %masked = and i64 %x, %wide
  ret i64 %masked
}

; What the top of a loop reads keeps its register to the bottom.
; CHECK-LABEL: @in_loop(
; CHECK: %m = icmp
; CHECK: join:
define void @in_loop(ptr %out, i1 %c, i64 %k0, i64 %k1, i64 %k2, i64 %k3, i64 %k4, i64 %k5, i64 %k6, i64 %k7, i64 %k8, i64 %k9) {
entry:
  br label %loop
loop:
  store volatile i64 %k0, ptr %out
  store volatile i64 %k1, ptr %out
  store volatile i64 %k2, ptr %out
  store volatile i64 %k3, ptr %out
  store volatile i64 %k4, ptr %out
  store volatile i64 %k5, ptr %out
  store volatile i64 %k6, ptr %out
  store volatile i64 %k7, ptr %out
  store volatile i64 %k8, ptr %out
  store volatile i64 %k9, ptr %out
  br label %body
body:
  %a = load volatile i64, ptr %out
  %b = load volatile i64, ptr %out
  %m = icmp ult i64 %a, %b
  br i1 %c, label %side, label %join
side:
  store volatile i64 0, ptr %out
  br label %join
join:
  %s = select i1 %m, i64 3, i64 1000
  store volatile i64 %s, ptr %out
  br label %loop
}
