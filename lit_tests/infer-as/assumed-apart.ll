; Two assumptions that each exclude a space say together that a pointer is global.
; RUN: %opt -passes=ferrule-infer-as -S %s | FileCheck %s
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @both(
; CHECK: store i32 1, ptr %p
; CHECK: store i32 2, ptr addrspace(1)
define void @both(ptr %p) {
  %shared = call i1 @llvm.amdgcn.is.shared(ptr %p)
  %not_shared = xor i1 %shared, true
  call void @llvm.assume(i1 %not_shared)
  store i32 1, ptr %p
  call void @may_exit()
  %private = call i1 @llvm.amdgcn.is.private(ptr %p)
  %not_private = xor i1 %private, true
  call void @llvm.assume(i1 %not_private)
  store i32 2, ptr %p
  ret void
}

; CHECK-LABEL: @two_pointers(
; CHECK: store i32 1, ptr %p
; CHECK: store i32 2, ptr %q
define void @two_pointers(ptr %p, ptr %q) {
  %shared = call i1 @llvm.amdgcn.is.shared(ptr %p)
  %not_shared = xor i1 %shared, true
  call void @llvm.assume(i1 %not_shared)
  %private = call i1 @llvm.amdgcn.is.private(ptr %q)
  %not_private = xor i1 %private, true
  call void @llvm.assume(i1 %not_private)
  store i32 1, ptr %p
  store i32 2, ptr %q
  ret void
}

; CHECK-LABEL: @one_may_be_skipped(
; CHECK: store i32 1, ptr %p
define void @one_may_be_skipped(ptr %p, i1 %sometimes) {
  br i1 %sometimes, label %first, label %second
first:
  %shared = call i1 @llvm.amdgcn.is.shared(ptr %p)
  %not_shared = xor i1 %shared, true
  call void @llvm.assume(i1 %not_shared)
  br label %second
second:
  %private = call i1 @llvm.amdgcn.is.private(ptr %p)
  %not_private = xor i1 %private, true
  call void @llvm.assume(i1 %not_private)
  store i32 1, ptr %p
  ret void
}

; CHECK-LABEL: @not_both(
; CHECK: store i32 1, ptr %p
define void @not_both(ptr %p) {
  %shared = call i1 @llvm.amdgcn.is.shared(ptr %p)
  %private = call i1 @llvm.amdgcn.is.private(ptr %p)
  %both = and i1 %shared, %private
  %not_both = xor i1 %both, true
  call void @llvm.assume(i1 %not_both)
  store i32 1, ptr %p
  ret void
}

declare void @may_exit()
