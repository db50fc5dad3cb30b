; Removing the call that never runs would leave @fill with one caller. The link's attributor would then put that caller's
; constant into it after LDS has been laid out, where @dyn is address 0.
; RUN: %opt -p 'lto-pre-link<O3>' -mcpu=gfx90a %s | %opt -p 'internalize,lto<O3>' -internalize-public-api-list=k -mcpu=gfx90a -S | FileCheck %s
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
  br label %loop
loop:
  %x = phi i32 [0, %0], [%y, %latch]
  %never = icmp eq i32 %x, 1000
  br i1 %never, label %odd, label %latch
odd:
  call void @fill(ptr %mine, i64 %j)
  br label %latch
latch:
  %y = add nuw nsw i32 %x, 3
  %limit = load volatile i32, ptr addrspace(1) %out
  %more = icmp ult i32 %y, %limit
  br i1 %more, label %loop, label %done
done:
  %other = getelementptr inbounds i32, ptr %mine, i64 %j
  %v = load i32, ptr %other
  store i32 %v, ptr addrspace(1) %out
  ret void
}
