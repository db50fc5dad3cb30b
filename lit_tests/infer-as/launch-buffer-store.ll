; AMDGPU's buffer stores take a pointer as their data.
; RUN: %opt -passes=ferrule-infer-as -S %s | %python %S/Inputs/expect_spaces.py
target triple = "amdgcn-amd-amdhsa"
@tile = internal addrspace(3) global i32 poison

define amdgpu_kernel void @shared(ptr addrspace(1) %mailbox, <4 x i32> %buffer) {
  call void @llvm.amdgcn.raw.buffer.store.p0(ptr addrspacecast (ptr addrspace(3) @tile to ptr), <4 x i32> %buffer, i32 0, i32 0, i32 0)
  %p = load ptr, ptr addrspace(1) %mailbox
  store i16 0, ptr %p
  ret void
}

define amdgpu_kernel void @global(ptr addrspace(1) %mailbox, <4 x i32> %buffer, ptr %other) {
  call void @llvm.amdgcn.raw.buffer.store.p0(ptr %other, <4 x i32> %buffer, i32 0, i32 0, i32 0)
  %p = load ptr, ptr addrspace(1) %mailbox
  store i16 1, ptr %p
  ret void
}
