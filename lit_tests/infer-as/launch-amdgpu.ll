; AMDGPU's own ways to let an address out. Its buffer stores take a pointer as their data.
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

define amdgpu_kernel void @cast_by_intrinsic(ptr addrspace(1) %mailbox, ptr addrspace(3) %given) {
  %flat = call ptr @llvm.amdgcn.addrspacecast.nonnull.p0.p3(ptr addrspace(3) %given)
  store ptr %flat, ptr addrspace(1) %mailbox
  %p = load ptr, ptr addrspace(1) %mailbox
  store i16 0, ptr %p
  ret void
}

define amdgpu_kernel void @stored_by_assembly(ptr addrspace(1) %mailbox, ptr addrspace(3) %given) {
  call void asm sideeffect "global_store_dword $0, $1, off", "v,v"(ptr addrspace(1) %mailbox, ptr addrspace(3) %given)
  %p = load ptr, ptr addrspace(1) %mailbox
  store i16 0, ptr %p
  ret void
}
