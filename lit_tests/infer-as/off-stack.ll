; An atomic that stays generic, but is never on the stack, says so. AMDGPU then makes no test for that.
; RUN: %opt -passes=ferrule-infer-as -mcpu=gfx90a -S %s | FileCheck %s
target triple = "amdgcn-amd-amdhsa"
@total = internal addrspace(3) global i64 poison
declare void @unknown()

; CHECK-LABEL: @sealed(
; CHECK: atomicrmw add {{.*}} !noalias.addrspace [[STACK:![0-9]+]]
; CHECK: cmpxchg {{.*}} !noalias.addrspace [[STACK]]
; CHECK: atomicrmw sub {{.*}} align 8{{$}}
; CHECK: atomicrmw or {{.*}} !noalias.addrspace [[OWN:![0-9]+]]
define amdgpu_kernel void @sealed(ptr %out, i1 %c) {
  %p = select i1 %c, ptr %out, ptr addrspacecast (ptr addrspace(3) @total to ptr)
  %a = atomicrmw add ptr %p, i64 1 monotonic
  %loaded = load ptr, ptr %out
  %q = select i1 %c, ptr %loaded, ptr %p
  %b = cmpxchg ptr %q, i64 0, i64 1 monotonic monotonic
  %own = alloca i64, addrspace(5)
  %flat = addrspacecast ptr addrspace(5) %own to ptr
  %r = select i1 %c, ptr %flat, ptr %p
  %d = atomicrmw sub ptr %r, i64 1 monotonic
  %e = atomicrmw or ptr %p, i64 1 monotonic, !noalias.addrspace !0
  ret void
}

; CHECK-LABEL: @unsealed(
; CHECK: atomicrmw {{.*}} align 8{{$}}
define amdgpu_kernel void @unsealed(ptr %out) {
  call void @unknown()
  %p = load ptr, ptr %out
  %a = atomicrmw add ptr %p, i64 1 monotonic
  ret void
}

; CHECK-LABEL: @exported(
; CHECK: atomicrmw {{.*}} align 8{{$}}
define void @exported(ptr %any, i1 %c) {
  %p = select i1 %c, ptr %any, ptr addrspacecast (ptr addrspace(3) @total to ptr)
  %a = atomicrmw add ptr %p, i64 1 monotonic
  ret void
}

; CHECK-DAG: [[STACK]] = !{i32 5, i32 6}
; CHECK-DAG: [[OWN]] = !{i32 4, i32 6}
!0 = !{i32 4, i32 6}
