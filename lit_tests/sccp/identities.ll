; LLVM's folder is given a stand-in for an operand that is no constant. Where it gives that back, nothing is known.
; The C library is told to fill memory that is freed, as the stand-in is.
; RUN: env GLIBC_TUNABLES=glibc.malloc.tcache_count=0:glibc.malloc.mxfast=0:glibc.malloc.perturb=1 \
; RUN:   %opt -passes=ferrule-sccp -S %s | FileCheck %s

; CHECK: ret double %same
define double @identity(ptr %p) {
  %x = load double, ptr %p
  %same = fmul double %x, 1.0
  ret double %same
}

; CHECK: ret i256 0
define i256 @decided(ptr %p) {
  %x = load i256, ptr %p
  %none = and i256 %x, 0
  ret i256 %none
}
