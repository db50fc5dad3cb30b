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
