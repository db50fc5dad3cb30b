; A mask may make null of a pointer, so a cast of the result keeps its test.
; RUN: %opt -passes=ferrule-infer-as -mcpu=gfx90a -S %s | FileCheck %s --implicit-check-not=nonnull
; CHECK: addrspacecast ptr %p to ptr addrspace(3)
target triple = "amdgcn-amd-amdhsa"
@tile = internal addrspace(3) global [4 x i32] poison

define i32 @offset(i64 %mask) {
  %p = call ptr @llvm.ptrmask.p0.i64(ptr addrspacecast (ptr addrspace(3) @tile to ptr), i64 %mask)
  %narrow = addrspacecast ptr %p to ptr addrspace(3)
  %bits = ptrtoint ptr addrspace(3) %narrow to i32
  ret i32 %bits
}
