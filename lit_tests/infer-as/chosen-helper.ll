; RUN: %opt -passes=ferrule-infer-as -S %s | FileCheck %s --implicit-check-not='@add.as' --implicit-check-not='!callees' --implicit-check-not='!prof'
; RUN: %opt -passes=ferrule-infer-as %s | llc -mcpu=gfx90a | FileCheck %s --check-prefix=ASM
; ASM: ds_write
; RUN: %opt -passes='lto-pre-link<O1>' -mcpu=gfx90a -S %s | FileCheck %s --check-prefix=BEFORE-LINK
; BEFORE-LINK-LABEL: @chooses(
; BEFORE-LINK: call void %
target triple = "amdgcn-amd-amdhsa"

@tile = internal addrspace(3) global [64 x i32] poison
@methods = linkonce_odr addrspace(1) constant [2 x ptr addrspace(1)] [ptr addrspace(1) addrspacecast (ptr @left to ptr addrspace(1)), ptr addrspace(1) addrspacecast (ptr @right to ptr addrspace(1))]
declare void @left()
declare void @right()

; Its address is no longer taken, so it needs no copy.
; CHECK: define internal void @add(ptr addrspace(3) %p)
define internal void @add(ptr %p) unnamed_addr noinline {
  store i32 1, ptr %p
  ret void
}

; CHECK: define internal void @triple(ptr addrspace(3) %p)
define internal void @triple(ptr %p) unnamed_addr noinline {
  store i32 3, ptr %p
  ret void
}

; CHECK-LABEL: @chooses(
; CHECK-NEXT: [[TWIN:%.*]] = select i1 %c, i32 0, i32 1
; CHECK-NEXT: icmp eq i32 [[TWIN]], 0
; CHECK: call void @add(
; CHECK: call void @triple(
define amdgpu_kernel void @chooses(i1 %c) {
  %step = select i1 %c, ptr @add, ptr @triple
  call void %step(ptr addrspacecast (ptr addrspace(3) @tile to ptr)) convergent, !callees !0, !prof !1
  ret void
}

; CHECK-LABEL: @one_target(
; CHECK-NEXT: call void @left()
; CHECK-NEXT: ret void
define void @one_target(i1 %c, i1 %d) {
  %maybe = select i1 %c, ptr @left, ptr null
  %step = select i1 %d, ptr undef, ptr %maybe
  call void %step()
  ret void
}

; CHECK-LABEL: @global_vtable(
; CHECK-DAG: call void @left()
; CHECK-DAG: call void @right()
define void @global_vtable(i64 %i) {
  %slot = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) @methods, i64 %i
  %method = load ptr addrspace(1), ptr addrspace(1) %slot
  call addrspace(1) void %method()
  ret void
}

; Other modules may pass other functions to theirs.
; CHECK-LABEL: define internal void @inline_apply(
; CHECK-NEXT: call void @left()
define linkonce_odr void @inline_apply(ptr %step) {
  call void %step()
  ret void
}

; Its callers are known only once the call of it is direct.
; CHECK-LABEL: define internal void @apply(
; CHECK-NEXT: call void @right()
define internal void @apply(ptr %step) {
  call void %step()
  ret void
}

define void @applies(i1 %c) {
  call void @inline_apply(ptr @left)
  %how = select i1 %c, ptr @apply, ptr null
  call void %how(ptr @right)
  ret void
}

!0 = !{ptr @add, ptr @triple}
!1 = !{!"VP", i32 0, i64 10, i64 123, i64 10}
