; Matrix loads and stores take the spaces that they exist for.
; RUN: %opt -passes=ferrule-infer-as %s | llc -mcpu=sm_80 | FileCheck %s
target triple = "nvptx64-nvidia-cuda"
@tile = internal addrspace(3) global [256 x float] undef, align 32

; CHECK: ldmatrix.sync.aligned.m8n8.x1.shared.b16
; CHECK: ldmatrix.sync.aligned.m8n8.x1.b16
; CHECK: wmma.store{{.*}}.global
define ptx_kernel void @k(ptr %out) {
  %a = call i32 @llvm.nvvm.ldmatrix.sync.aligned.m8n8.x1.b16(ptr addrspacecast (ptr addrspace(3) @tile to ptr))
  %b = call i32 @llvm.nvvm.ldmatrix.sync.aligned.m8n8.x1.b16(ptr %out)
  call void @llvm.nvvm.wmma.m8n8k32.store.d.row.stride.s32(ptr %out, i32 %a, i32 %b, i32 16)
  ret void
}
