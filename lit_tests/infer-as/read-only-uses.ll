; A `noalias` argument that is not stated to be `readonly` counts only if all its uses are seen to read.
; RUN: %opt -passes=ferrule-infer-as -S %s | FileCheck %s --implicit-check-not='!invariant.load'
target triple = "nvptx64-nvidia-cuda"

declare void @unseen(ptr addrspace(1))

define internal void @writes(ptr addrspace(1) %p) {
  %next = getelementptr i32, ptr addrspace(1) %p, i64 1
  store i32 1, ptr addrspace(1) %next
  ret void
}

define internal ptr addrspace(1) @returns(ptr addrspace(1) %p) {
  ret ptr addrspace(1) %p
}

define weak_odr void @inexact(ptr addrspace(1) %p) {
  ret void
}

define internal void @naked(ptr addrspace(1) %p) naked {
  unreachable
}

define internal void @variadic(...) {
  ret void
}

; CHECK-LABEL: @only_read.helper(
; CHECK-NEXT: load {{.*}} !invariant.load
define internal i32 @only_read.helper(ptr addrspace(1) %p) {
  %v = load i32, ptr addrspace(1) %p
  ret i32 %v
}

define ptx_kernel void @only_read(ptr addrspace(1) noalias %p, ptr addrspace(1) %q) {
  %same = icmp eq ptr addrspace(1) %p, %q
  call void @llvm.assume(i1 true) [ "align"(ptr addrspace(1) %p, i64 4) ]
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) %q, ptr addrspace(1) %p, i64 8, i1 false)
  call i32 @only_read.helper(ptr addrspace(1) %p)
  ret void
}

define internal i32 @copied_to.helper(ptr addrspace(1) %p) {
  %v = load i32, ptr addrspace(1) %p
  ret i32 %v
}

define ptx_kernel void @copied_to(ptr addrspace(1) noalias %p, ptr addrspace(1) %q) {
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) %p, ptr addrspace(1) %q, i64 8, i1 false)
  call i32 @copied_to.helper(ptr addrspace(1) %p)
  ret void
}

define internal i32 @stored.helper(ptr addrspace(1) %p) {
  %v = load i32, ptr addrspace(1) %p
  ret i32 %v
}

define ptx_kernel void @stored(ptr addrspace(1) noalias %p, ptr addrspace(1) %q) {
  store ptr addrspace(1) %p, ptr addrspace(1) %q
  call i32 @stored.helper(ptr addrspace(1) %p)
  ret void
}

define internal i32 @as_integer.helper(ptr addrspace(1) %p) {
  %v = load i32, ptr addrspace(1) %p
  ret i32 %v
}

define ptx_kernel void @as_integer(ptr addrspace(1) noalias %p, ptr addrspace(1) %q) {
  %bits = ptrtoint ptr addrspace(1) %p to i64
  store i64 %bits, ptr addrspace(1) %q
  call i32 @as_integer.helper(ptr addrspace(1) %p)
  ret void
}

define internal i32 @updated.helper(ptr addrspace(1) %p) {
  %v = load i32, ptr addrspace(1) %p
  ret i32 %v
}

define ptx_kernel void @updated(ptr addrspace(1) noalias %p, ptr addrspace(1) %q) {
  atomicrmw add ptr addrspace(1) %p, i32 1 monotonic
  call i32 @updated.helper(ptr addrspace(1) %p)
  ret void
}

define internal i32 @to_unseen.helper(ptr addrspace(1) %p) {
  %v = load i32, ptr addrspace(1) %p
  ret i32 %v
}

define ptx_kernel void @to_unseen(ptr addrspace(1) noalias %p, ptr addrspace(1) %q) {
  call void @unseen(ptr addrspace(1) %p)
  call i32 @to_unseen.helper(ptr addrspace(1) %p)
  ret void
}

define internal i32 @to_writes.helper(ptr addrspace(1) %p) {
  %v = load i32, ptr addrspace(1) %p
  ret i32 %v
}

define ptx_kernel void @to_writes(ptr addrspace(1) noalias %p, ptr addrspace(1) %q) {
  call void @writes(ptr addrspace(1) %p)
  call i32 @to_writes.helper(ptr addrspace(1) %p)
  ret void
}

define internal i32 @to_inexact.helper(ptr addrspace(1) %p) {
  %v = load i32, ptr addrspace(1) %p
  ret i32 %v
}

define ptx_kernel void @to_inexact(ptr addrspace(1) noalias %p, ptr addrspace(1) %q) {
  call void @inexact(ptr addrspace(1) %p)
  call i32 @to_inexact.helper(ptr addrspace(1) %p)
  ret void
}

define internal i32 @to_naked.helper(ptr addrspace(1) %p) {
  %v = load i32, ptr addrspace(1) %p
  ret i32 %v
}

define ptx_kernel void @to_naked(ptr addrspace(1) noalias %p, ptr addrspace(1) %q) {
  call void @naked(ptr addrspace(1) %p)
  call i32 @to_naked.helper(ptr addrspace(1) %p)
  ret void
}

define internal i32 @to_returns.helper(ptr addrspace(1) %p) {
  %v = load i32, ptr addrspace(1) %p
  ret i32 %v
}

define ptx_kernel void @to_returns(ptr addrspace(1) noalias %p, ptr addrspace(1) %q) {
  %back = call ptr addrspace(1) @returns(ptr addrspace(1) %p)
  store i32 1, ptr addrspace(1) %back
  call i32 @to_returns.helper(ptr addrspace(1) %p)
  ret void
}

define internal i32 @to_variadic.helper(ptr addrspace(1) %p) {
  %v = load i32, ptr addrspace(1) %p
  ret i32 %v
}

define ptx_kernel void @to_variadic(ptr addrspace(1) noalias %p, ptr addrspace(1) %q) {
  call void (...) @variadic(ptr addrspace(1) %p)
  call i32 @to_variadic.helper(ptr addrspace(1) %p)
  ret void
}
