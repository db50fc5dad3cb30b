; An intrinsic becomes its twin in the space that it has one for, and stays generic in any other.
; RUN: %opt -passes=ferrule-infer-as %s | llc -mcpu=sm_90 -mattr=+ptx80 | FileCheck %s
target triple = "nvptx64-nvidia-cuda"
@barriers = internal addrspace(3) global [4 x i64] poison
@heap = addrspace(1) global i64 0

; CHECK-LABEL: start(
; CHECK: mbarrier.init.shared.b64
; CHECK: cp.async.mbarrier.arrive.noinc.shared.b64
; CHECK: mbarrier.arrive.shared.b64
; CHECK: mbarrier.test_wait.shared.b64
define internal i1 @start(ptr %barrier) noinline {
  call void @llvm.nvvm.mbarrier.init(ptr nonnull %barrier, i32 32)
  call void @llvm.nvvm.cp.async.mbarrier.arrive.noinc(ptr %barrier)
  %state = call i64 @llvm.nvvm.mbarrier.arrive(ptr %barrier)
  %done = call i1 @llvm.nvvm.mbarrier.test.wait(ptr %barrier, i64 %state)
  ret i1 %done
}

; CHECK-LABEL: rank(
; CHECK: getctarank.shared::cluster
define i32 @rank(i64 %i) {
  %p = getelementptr inbounds i64, ptr addrspacecast (ptr addrspace(3) @barriers to ptr), i64 %i
  %done = call i1 @start(ptr %p)
  %rank = call i32 @llvm.nvvm.getctarank(ptr %p)
  ret i32 %rank
}

; CHECK-LABEL: rank_of_stray(
; CHECK: getctarank.u64
define i32 @rank_of_stray(i64 %i) {
  %p = getelementptr i64, ptr addrspacecast (ptr addrspace(3) @barriers to ptr), i64 %i
  %rank = call i32 @llvm.nvvm.getctarank(ptr %p)
  ret i32 %rank
}

; CHECK-LABEL: no_twin(
; CHECK: mbarrier.inval.b64
; CHECK: getctarank.u64
define i32 @no_twin() {
  call void @llvm.nvvm.mbarrier.inval(ptr addrspacecast (ptr addrspace(1) @heap to ptr))
  %rank = call i32 @llvm.nvvm.getctarank(ptr addrspacecast (ptr addrspace(1) @heap to ptr))
  ret i32 %rank
}
