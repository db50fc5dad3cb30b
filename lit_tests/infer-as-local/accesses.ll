; Every kind of access is narrowed, unless the target lacks it in that space.
; RUN: %opt -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -passes=ferrule-infer-as-local -S %s | FileCheck %s -check-prefixes=CHECK,AMD
; RUN: %opt -mtriple=nvptx64 -passes=ferrule-infer-as-local -S %s | FileCheck %s -check-prefixes=CHECK,PTX

; Address 0 is valid in shared memory, so nonnull must go.
; CHECK-LABEL: @kinds(
; CHECK: atomicrmw add ptr addrspace(3) %a
; CHECK: cmpxchg ptr addrspace(3) %a, ptr %f, ptr %f
; CHECK: @llvm.memcpy.p3.p1.i64(ptr addrspace(3) align 8 %a, ptr addrspace(1) %b,
; AMD: @llvm.memmove.p0.p3.i64(ptr nonnull %unknown, ptr addrspace(3) %a,
; PTX: @llvm.memmove.p0.p0.i64(ptr nonnull %unknown, ptr %f,
; CHECK: @llvm.memset.p3.i64(ptr addrspace(3) %a,
; CHECK: @llvm.masked.load.v2i32.p3(ptr addrspace(3) {{align 4 %a|%a, i32 4}},
; CHECK: @llvm.masked.store.v2i32.p1(<2 x i32> %v, ptr addrspace(1) {{align 4 %b|%b, i32 4}},
; CHECK: @llvm.prefetch.p1(ptr addrspace(1) %b,
define void @kinds(ptr addrspace(3) %a, ptr addrspace(1) %b, ptr %unknown, i64 %n, <2 x i1> %mask) {
  %f = addrspacecast ptr addrspace(3) %a to ptr
  %g = addrspacecast ptr addrspace(1) %b to ptr
  atomicrmw add ptr %f, i32 1 monotonic
  cmpxchg ptr %f, ptr %f, ptr %f monotonic monotonic
  call void @llvm.memcpy(ptr nonnull align 8 %f, ptr %g, i64 %n, i1 false)
  call void @llvm.memmove(ptr nonnull %unknown, ptr %f, i64 %n, i1 false)
  call void @llvm.memset(ptr %f, i8 0, i64 %n, i1 false)
  %v = call <2 x i32> @llvm.masked.load.v2i32.p0(ptr %f, i32 4, <2 x i1> %mask, <2 x i32> poison)
  call void @llvm.masked.store.v2i32.p0(<2 x i32> %v, ptr %g, i32 4, <2 x i1> %mask)
  call void @llvm.prefetch(ptr %g, i32 0, i32 0, i32 1)
  ret void
}

; CHECK-LABEL: @volatile(
; AMD: store volatile i8 0, ptr %f
; PTX: store volatile i8 0, ptr addrspace(3) %a
; CHECK: store volatile i8 1, ptr %g
; CHECK: @llvm.memset.p0.i64(ptr %f,
define void @volatile(ptr addrspace(3) %a, ptr addrspace(5) %b) {
  %f = addrspacecast ptr addrspace(3) %a to ptr
  %g = addrspacecast ptr addrspace(5) %b to ptr
  store volatile i8 0, ptr %f
  store volatile i8 1, ptr %g
  call void @llvm.memset(ptr %f, i8 0, i64 8, i1 true)
  ret void
}

; CHECK-LABEL: @lacking(
; AMD: atomicrmw add ptr addrspace(5) %stack
; PTX: atomicrmw add ptr %f
; CHECK: load i8, ptr addrspace(4) %constant
; CHECK: store i8 %v, ptr %g
define void @lacking(ptr addrspace(5) %stack, ptr addrspace(4) %constant) {
  %f = addrspacecast ptr addrspace(5) %stack to ptr
  %g = addrspacecast ptr addrspace(4) %constant to ptr
  atomicrmw add ptr %f, i32 1 monotonic
  %v = load i8, ptr %g
  store i8 %v, ptr %g
  ret void
}
