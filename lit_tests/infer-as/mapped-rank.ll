; What `mapa` gives is in the cluster's shared memory, which has a space from LLVM 21 on, with 64-bit addresses.
; RUN: %opt -mtriple=nvptx64 -mcpu=sm_90 -passes=ferrule-infer-as -S %s -o %t.ll
; RUN: FileCheck %s -check-prefix=%if llvm-since-21 %{CHECK%} %else %{GENERIC%} < %t.ll
; RUN: llc -mcpu=sm_90 -mattr=+ptx80 %t.ll -o /dev/null
; RUN: %opt -mtriple=nvptx -mcpu=sm_90 -passes=ferrule-infer-as -S %s | FileCheck %s -check-prefix=GENERIC
; GENERIC-NOT: addrspace(7)
@inbox = internal addrspace(3) global [8 x i32] poison
declare void @publish(ptr)

; CHECK-LABEL: @shared(
; CHECK: %theirs = call ptr addrspace(7) @llvm.nvvm.mapa.shared.cluster(ptr addrspace(3) %ours, i32 %rank)
; CHECK: store i32 1, ptr addrspace(7) %theirs
define void @shared(i32 %rank, i64 %i) {
  %ours = getelementptr inbounds i32, ptr addrspacecast (ptr addrspace(3) @inbox to ptr), i64 %i
  %theirs = call nonnull ptr @llvm.nvvm.mapa(ptr nonnull %ours, i32 %rank)
  store i32 1, ptr %theirs
  ret void
}

; CHECK-LABEL: @unknown(
; CHECK: @llvm.nvvm.mapa(ptr %ours,
; CHECK: store i32 1, ptr addrspace(7)
define void @unknown(i32 %rank, ptr %ours) {
  %theirs = call ptr @llvm.nvvm.mapa(ptr %ours, i32 %rank)
  store i32 1, ptr %theirs
  ret void
}

; CHECK-LABEL: @stray(
; CHECK: @llvm.nvvm.mapa(ptr %ours,
define void @stray(i32 %rank, i64 %i) {
  %ours = getelementptr i32, ptr addrspacecast (ptr addrspace(3) @inbox to ptr), i64 %i
  %theirs = call ptr @llvm.nvvm.mapa(ptr %ours, i32 %rank)
  store i32 1, ptr %theirs
  ret void
}

; A cast to the flat space would show the space to LLVM's own inference.
; CHECK-LABEL: @also_flat(
; CHECK: %theirs = call ptr @llvm.nvvm.mapa(
; CHECK: store i32 1, ptr addrspace(7)
; CHECK: @publish(ptr %theirs)
define void @also_flat(i32 %rank) {
  %theirs = call ptr @llvm.nvvm.mapa(ptr addrspacecast (ptr addrspace(3) @inbox to ptr), i32 %rank)
  store i32 1, ptr %theirs
  call void @publish(ptr %theirs)
  ret void
}
