; The twins for a pair of blocks. A kernel cannot mix them with those for one, which the matrix compiles.
; REQUIRES: llvm-since-21
; RUN: %opt -passes=ferrule-infer-as -S %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"
@cell = internal addrspace(3) global i64 poison

; CHECK: call void @llvm.nvvm.tcgen05.alloc.shared.cg2(ptr addrspace(3) @cell,
; CHECK: call void @llvm.nvvm.tcgen05.commit.shared.cg2(ptr addrspace(3) @cell)
; CHECK: call void @llvm.nvvm.tcgen05.commit.mc.shared.cg2(ptr addrspace(3) @cell,
define ptx_kernel void @k() {
  %p = addrspacecast ptr addrspace(3) @cell to ptr
  call void @llvm.nvvm.tcgen05.alloc.cg2(ptr %p, i32 32)
  call void @llvm.nvvm.tcgen05.commit.cg2(ptr %p)
  call void @llvm.nvvm.tcgen05.commit.mc.cg2(ptr %p, i16 3)
  ret void
}
