; The GPU machine on the host catches a wrong narrowing, and has the target's own null.
; RUN: %python %root/campaigns/gpu_machine.py %s | FileCheck %s
target triple = "amdgcn-amd-amdhsa"
@tile = addrspace(3) global i32 poison

; CHECK: right: checksum
define amdgpu_kernel void @right(ptr addrspace(1) %out) {
  %flat = addrspacecast ptr addrspace(3) @tile to ptr
  %p = addrspacecast ptr %flat to ptr addrspace(3)
  store i32 1, ptr addrspace(3) %p
  ret void
}

; CHECK: wrong_space: trap: cast of an address in space 1 to space 3
define amdgpu_kernel void @wrong_space(ptr addrspace(1) %out) {
  %flat = addrspacecast ptr addrspace(1) %out to ptr
  %p = addrspacecast ptr %flat to ptr addrspace(3)
  store i32 1, ptr addrspace(3) %p
  ret void
}

; CHECK: through_null: trap: access past the end of space 3
define amdgpu_kernel void @through_null() {
  store i32 1, ptr addrspace(3) addrspacecast (ptr null to ptr addrspace(3))
  ret void
}

; CHECK: overlapping_copy: trap: memcpy between ranges that overlap
define amdgpu_kernel void @overlapping_copy(ptr addrspace(1) %out) {
  %next = getelementptr i8, ptr addrspace(1) %out, i64 4
  call void @llvm.memcpy(ptr addrspace(1) %next, ptr addrspace(1) %out, i64 8, i1 false)
  ret void
}

; CHECK: invariant: checksum
define amdgpu_kernel void @invariant(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %v = load i32, ptr addrspace(1) %in, !invariant.load !{}
  store i32 %v, ptr addrspace(1) %out
  ret void
}

; The sixth argument is the first buffer again.
; CHECK: invariant_written: trap: invariant load of memory that the launch writes
define amdgpu_kernel void @invariant_written(ptr addrspace(1) %out, i32, i32, i32, i32, ptr addrspace(1) %alias) {
  store i32 1, ptr addrspace(1) %out
  %v = load i32, ptr addrspace(1) %alias, !invariant.load !{}
  ret void
}

; CHECK: not_excluded: checksum
define amdgpu_kernel void @not_excluded() {
  store i32 1, ptr addrspacecast (ptr addrspace(3) @tile to ptr), !noalias.addrspace !{i32 1, i32 3, i32 5, i32 6}
  ret void
}

; CHECK: excluded: trap: access to space 3, which !noalias.addrspace excludes
define amdgpu_kernel void @excluded() {
  %old = atomicrmw add ptr addrspacecast (ptr addrspace(3) @tile to ptr), i32 1 monotonic, !noalias.addrspace !{i32 3, i32 4}
  ret void
}

; CHECK: revived: checksum
define amdgpu_kernel void @revived() {
  %object = alloca i64, addrspace(5)
  call void @llvm.lifetime.end.p5(i64 8, ptr addrspace(5) %object)
  call void @llvm.lifetime.start.p5(i64 8, ptr addrspace(5) %object)
  store i32 1, ptr addrspace(5) %object
  ret void
}

; CHECK: dead: trap: write to a stack object whose life has ended
define amdgpu_kernel void @dead() {
  %object = alloca i64, addrspace(5)
  call void @llvm.lifetime.end.p5(i64 8, ptr addrspace(5) %object)
  %half = getelementptr i8, ptr addrspace(5) %object, i32 4
  store i32 1, ptr addrspace(5) %half
  ret void
}

declare void @llvm.lifetime.start.p5(i64, ptr addrspace(5))
declare void @llvm.lifetime.end.p5(i64, ptr addrspace(5))
