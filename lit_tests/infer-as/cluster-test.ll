; An address in the cluster's shared memory need not be in this block's. Before 21 there is no space for it.
; RUN: %opt -passes=ferrule-infer-as -mcpu=sm_90 -S %s \
; RUN:   | FileCheck %s -check-prefixes=CHECK,%if llvm-since-21 %{SPACE%} %else %{NO-SPACE%}
target triple = "nvptx64-nvidia-cuda"

; SPACE:    store i32 1, ptr addrspace(7)
; NO-SPACE: store i32 1, ptr %p
; CHECK:    store i32 2, ptr addrspace(3)
define void @set(ptr %p, ptr %q) {
  %in_cluster = call i1 @llvm.nvvm.isspacep.shared.cluster(ptr %p)
  %in_block = call i1 @llvm.nvvm.isspacep.shared(ptr %q)
  %both = and i1 %in_cluster, %in_block
  br i1 %both, label %yes, label %end
yes:
  store i32 1, ptr %p
  store i32 2, ptr %q
  br label %end
end:
  ret void
}
