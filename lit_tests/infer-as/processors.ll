; What is narrowed on AMDGPU depends on the processor. Code that names none may be compiled for any.
; DEFINE: %{run} = %opt -passes=ferrule-infer-as -S %s
; RUN: %{run} -mcpu=gfx803 | FileCheck %s -check-prefixes=CHECK,OWN,HIDDEN-MOVE,%if llvm-since-20 %{FROM%} %else %{HIDDEN-FROM%}
; RUN: %{run} -mcpu=gfx1200 | FileCheck %s -check-prefixes=CHECK,OWN,MOVE
; RUN: %{run} -mcpu=gfx1250 | FileCheck %s -check-prefixes=CHECK,OPEN,MOVE,HIDDEN-ATOMIC
; RUN: %{run} | FileCheck %s -check-prefixes=CHECK,OPEN,ANY,%if llvm-since-20 %{FROM%} %else %{HIDDEN-FROM%}
target triple = "amdgcn-amd-amdhsa"
@slot = internal addrspace(3) global ptr poison
@buffer_slot = internal addrspace(3) global ptr poison

; The code generator casts the destination to the source's space, and gfx8 may have no window base to do it with.
; In LLVM 19 it may cast the source instead.
; CHECK-LABEL: @move(
; MOVE: @llvm.memmove.p5.p0.i64(
; HIDDEN-MOVE: @llvm.memmove.p0.p0.i64(ptr %hidden,
; ANY: @llvm.memmove.p0.p0.i64(ptr %p,
; MOVE: @llvm.memmove.p0.p5.i64(
; FROM: @llvm.memmove.p0.p5.i64(
; HIDDEN-FROM: @llvm.memmove.p0.p0.i64(ptr %unknown, ptr %hidden
define void @move(ptr addrspace(5) %cell, ptr %unknown, i64 %n) {
  %p = addrspacecast ptr addrspace(5) %cell to ptr
  call void @llvm.memmove(ptr %p, ptr %unknown, i64 %n, i1 false)
  call void @llvm.memmove(ptr %unknown, ptr %p, i64 %n, i1 false)
  ret void
}

; CHECK-LABEL: @atomics(
; CHECK: atomicrmw xchg ptr addrspace(5) %cell, i64
; CHECK: cmpxchg ptr addrspace(5) %cell, i32
; OWN-COUNT-4: {{atomicrmw .*|cmpxchg|store atomic .*}} ptr addrspace(5) %cell
; HIDDEN-ATOMIC-COUNT-4: {{atomicrmw .*|cmpxchg|store atomic .*}} ptr %hidden
; ANY-COUNT-4: {{atomicrmw .*|cmpxchg|store atomic .*}} ptr %p
define void @atomics(ptr addrspace(5) %cell) {
  %p = addrspacecast ptr addrspace(5) %cell to ptr
  atomicrmw xchg ptr %p, i64 1 monotonic
  cmpxchg ptr %p, i32 0, i32 1 monotonic monotonic
  atomicrmw nand ptr %p, i32 1 monotonic
  atomicrmw xchg ptr %p, i8 1 monotonic
  cmpxchg ptr %p, i8 0, i8 1 monotonic monotonic
  store atomic i8 0, ptr %p monotonic, align 1
  ret void
}

; The test passes for any lane's stack.
; CHECK-LABEL: @tested(
; OWN: store i8 0, ptr addrspace(5)
; OPEN: store i8 0, ptr %p
; OWN: store i8 1, ptr addrspace(5)
; OPEN: store i8 1, ptr %q
define void @tested(ptr %p, ptr %q) {
  %is_private = call i1 @llvm.amdgcn.is.private(ptr %p)
  call void @llvm.assume(i1 %is_private)
  store i8 0, ptr %p
  %also = call i1 @llvm.amdgcn.is.private(ptr %q)
  br i1 %also, label %write, label %done
write:
  store i8 1, ptr %q
  br label %done
done:
  ret void
}

; Another lane that finds %box in LDS may put its own stack's address there.
; CHECK-LABEL: @through_lds(
; OWN: store i8 0, ptr addrspace(5)
; OWN: store i8 1, ptr addrspace(5)
; OPEN: store i8 0, ptr %theirs
; OPEN: store i8 1, ptr %boxed
; CHECK: store i8 2, ptr addrspace(5)
; CHECK: store i8 3, ptr addrspace(1)
define amdgpu_kernel void @through_lds(ptr addrspace(1) %out) {
  %box = alloca [2 x ptr], addrspace(5)
  %own_box = alloca ptr, addrspace(5)
  %cell = alloca i8, addrspace(5)
  %flat_box = addrspacecast ptr addrspace(5) %box to ptr
  %flat_cell = addrspacecast ptr addrspace(5) %cell to ptr
  %second = getelementptr inbounds ptr, ptr addrspace(5) %box, i32 1
  store ptr %flat_cell, ptr addrspace(5) %second
  store ptr %flat_box, ptr addrspace(3) @slot
  %theirs = load ptr, ptr addrspace(3) @slot
  store i8 0, ptr %theirs
  %boxed = load ptr, ptr addrspace(5) %second
  store i8 1, ptr %boxed
  store ptr %flat_cell, ptr addrspace(5) %own_box
  %own = load ptr, ptr addrspace(5) %own_box
  store i8 2, ptr %own
  %flat_out = addrspacecast ptr addrspace(1) %out to ptr
  store ptr %flat_out, ptr addrspace(3) @buffer_slot
  %buffer = load ptr, ptr addrspace(3) @buffer_slot
  store i8 3, ptr %buffer
  ret void
}

; With open stacks a cast adds a base, so the two forms need not have the same low bits.
; CHECK-LABEL: @masked(
; OWN: @llvm.ptrmask.p5.i32(
; OPEN: @llvm.ptrmask.p0.i64(
define void @masked(ptr addrspace(5) %cell) {
  %p = addrspacecast ptr addrspace(5) %cell to ptr
  %rounded = call ptr @llvm.ptrmask(ptr %p, i64 -4096)
  store i8 0, ptr %rounded
  ret void
}

; It takes a pointer's bits for a global address.
; CHECK-LABEL: @prefetch(
; CHECK: @llvm.prefetch.p0(ptr %p,
define void @prefetch(ptr addrspace(3) %tile) {
  %p = addrspacecast ptr addrspace(3) %tile to ptr
  call void @llvm.prefetch(ptr %p, i32 0, i32 0, i32 1)
  ret void
}
