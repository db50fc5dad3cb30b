; A true fact is not written down where a GPU's back end reads it as another.
; RUN: %opt -mtriple=amdgcn-amd-amdhsa -passes=ferrule-ipsccp -S %s | FileCheck %s -check-prefixes=CHECK,GPU,AMD
; RUN: %opt -mtriple=nvptx64 -passes=ferrule-ipsccp -S %s | FileCheck %s -check-prefixes=CHECK,GPU,OTHER
; RUN: %opt -passes=ferrule-ipsccp -S %s | FileCheck %s -check-prefixes=CHECK,CPU,OTHER
@unstated = addrspace(1) global [64 x i32] zeroinitializer
@stated = addrspace(1) global [64 x i32] zeroinitializer, align 16
declare void @use(...)

; AMDGPU's null is all ones in these spaces, and nonnull would rule that out.
; AMD: define internal ptr addrspace(5) @nulls(ptr addrspace(3) %lds, ptr addrspace(5) %stack, ptr addrspace(2) %region, ptr addrspace(1) nonnull %global)
; OTHER: define internal nonnull ptr addrspace(5) @nulls(ptr addrspace(3) nonnull %lds, ptr addrspace(5) nonnull %stack, ptr addrspace(2) nonnull %region,
define internal ptr addrspace(5) @nulls(ptr addrspace(3) %lds, ptr addrspace(5) %stack, ptr addrspace(2) %region, ptr addrspace(1) %global) {
  ret ptr addrspace(5) %stack
}

; AMDGPU would take what is based on a nonnull argument not to be null either.
; AMD: define internal void @moved(ptr %offset, ptr %masked, ptr nonnull %inside, ptr nonnull %widened)
; OTHER: define internal void @moved(ptr nonnull %offset, ptr nonnull %masked,
define internal void @moved(ptr %offset, ptr %masked, ptr %inside, ptr %widened) {
  %choice = call i1 @choose()
  %a = getelementptr i8, ptr %offset, i64 -8
  %chosen = select i1 %choice, ptr %a, ptr %inside
  %narrow_a = addrspacecast ptr %chosen to ptr addrspace(3)
  %b = call ptr @llvm.ptrmask(ptr %masked, i64 -16)
  %narrow_b = addrspacecast ptr %b to ptr addrspace(5)
  %c = getelementptr inbounds i8, ptr %inside, i64 8
  %narrow_c = addrspacecast ptr %c to ptr addrspace(3)
  %d = getelementptr i8, ptr %widened, i64 -8
  %narrow_d = addrspacecast ptr %d to ptr addrspace(1)
  call void (...) @use(ptr addrspace(3) %narrow_a, ptr addrspace(5) %narrow_b, ptr addrspace(3) %narrow_c, ptr addrspace(1) %narrow_d)
  ret void
}
declare i1 @choose()

; A buffer pointer's alignment would speak of its base too.
; AMD: define internal void @buffer(ptr addrspace(7) %p)
; AMD: store i32 0, ptr addrspace(7) %p, align 1
; OTHER: define internal void @buffer(ptr addrspace(7) align 8 %p)
; OTHER: store i32 0, ptr addrspace(7) %p, align 8
define internal void @buffer(ptr addrspace(7) %p) {
  store i32 0, ptr addrspace(7) %p, align 1
  ret void
}

; Only a CPU's back end aligns a large variable by more than its type asks.
; GPU: define internal void @variables(ptr addrspace(1) align 4 %a, ptr addrspace(1) align 16 %b)
; CPU: define internal void @variables(ptr addrspace(1) align 16 %a, ptr addrspace(1) align 16 %b)
define internal void @variables(ptr addrspace(1) %a, ptr addrspace(1) %b) {
  ret void
}

; The host launches a kernel by name.
; CHECK-LABEL: @launched(
; CHECK: store i32 1, ptr %out
define internal ptx_kernel void @launched(ptr %out) {
  store i32 1, ptr %out
  ret void
}

define void @caller(ptr addrspace(3) nonnull %lds, ptr addrspace(5) nonnull %stack, ptr addrspace(2) nonnull %region,
                    ptr addrspace(1) nonnull %global, ptr nonnull %flat, ptr addrspace(7) %fat, i32 %i) {
  call ptr addrspace(5) @nulls(ptr addrspace(3) %lds, ptr addrspace(5) %stack, ptr addrspace(2) %region, ptr addrspace(1) %global)
  call void @moved(ptr %flat, ptr %flat, ptr %flat, ptr %flat)
  call void @llvm.assume(i1 true) [ "align"(ptr addrspace(7) %fat, i32 8) ]
  call void @buffer(ptr addrspace(7) %fat)
  %a = getelementptr [4 x i32], ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @unstated, i64 16), i32 %i
  %b = getelementptr [4 x i32], ptr addrspace(1) @stated, i32 %i
  call void @variables(ptr addrspace(1) %a, ptr addrspace(1) %b)
  call void (...) @use(ptr addrspace(7) %fat)
  ret void
}
