; Once the test is folded the index is zero. Left as arithmetic on the first load, it would hang llc's vectoriser.
; RUN: %opt -passes=ferrule-infer-as -mcpu=gfx1100 -S %s | FileCheck %s
; CHECK-LABEL: @k(
; CHECK: getelementptr inbounds i32, ptr addrspace(1) %{{.*}}, i64 0
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr %p, ptr addrspace(1) %out) {
  %second = getelementptr inbounds i8, ptr %p, i64 4
  %first_load = load i32, ptr %second
  %is_private = call i1 @llvm.amdgcn.is.private(ptr %p)
  %shifted = shl i32 %first_load, 5
  %chosen = select i1 %is_private, i32 %first_load, i32 %shifted
  %index = and i32 %chosen, 3
  %wide = zext i32 %index to i64
  %element = getelementptr inbounds i32, ptr %p, i64 %wide
  %second_load = load i32, ptr %element
  store i32 %second_load, ptr addrspace(1) %out
  ret void
}
