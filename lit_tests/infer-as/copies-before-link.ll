; In a full LTO link, AMDGPU's attributor puts a constant argument into an internal callee after LDS has been laid out.
; Dynamic LDS would be address 0 there. It cannot while @fill has two callers, so nothing is copied before the link.
; RUN: %opt -p 'lto-pre-link<O3>,internalize,lto<O3>' -internalize-public-api-list=k -mcpu=gfx90a -S %s | FileCheck %s
; CHECK-LABEL: define internal {{.*}} @fill
; CHECK-NOT: @dyn
; CHECK-LABEL: define {{.*}} @k(
target triple = "amdgcn-amd-amdhsa"
@tile = internal addrspace(3) global [64 x i32] poison
@dyn = external addrspace(3) global [0 x i32]
define internal void @fill(ptr %p, i64 %i) noinline {
  %cell = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 7, ptr %cell
  ret void
}
define weak ptr @carve(ptr %base) {
  %p = getelementptr inbounds i32, ptr %base, i64 4
  ret ptr %p
}
define amdgpu_kernel void @k(ptr addrspace(1) %out, i64 %i, i64 %j) {
  %mine = call ptr @carve(ptr addrspacecast (ptr addrspace(3) @tile to ptr))
  %cell = getelementptr inbounds i32, ptr %mine, i64 %i
  store i32 1, ptr %cell
  %rows = call ptr @carve(ptr addrspacecast (ptr addrspace(3) @dyn to ptr))
  call void @fill(ptr %rows, i64 %i)
  %global = addrspacecast ptr addrspace(1) %out to ptr
  call void @fill(ptr %global, i64 %j)
  %other = getelementptr inbounds i32, ptr %mine, i64 %j
  %v = load i32, ptr %other
  store i32 %v, ptr addrspace(1) %out
  ret void
}
