; Spaces go down call chains and through recursion. A parameter that is only accessed changes its type.
; RUN: %opt -passes=ferrule-infer-as -S %s | FileCheck %s
; RUN: %opt -passes=ferrule-infer-as -S < %s > %t && %opt -passes=ferrule-infer-as,ferrule-infer-as -S < %s | diff %t -
target triple = "amdgcn-amd-amdhsa"
@tile = addrspace(3) global [64 x i32] poison
declare void @log(ptr)

; CHECK: define internal void @leaf(ptr addrspace(3) noundef %p, ptr addrspace(1) align 4 %q)
; CHECK-NEXT: load i32, ptr addrspace(3) %p
; CHECK-NEXT: store i32 %v, ptr addrspace(1) %q
define internal void @leaf(ptr noundef align 4 %p, ptr nonnull align 4 %q) {
  %v = load i32, ptr %p
  store i32 %v, ptr %q
  ret void
}

; CHECK: define internal void @middle(ptr addrspace(3) %p, ptr addrspace(1) %q)
; CHECK-NEXT: %next = getelementptr inbounds i32, ptr addrspace(3) %p, i64 1
; CHECK-NEXT: call void @leaf(ptr addrspace(3) %next, ptr addrspace(1) %q)
define internal void @middle(ptr %p, ptr %q) {
  %next = getelementptr inbounds i32, ptr %p, i64 1
  call void @leaf(ptr nonnull %next, ptr %q)
  ret void
}

; The function must not need a cast to the flat space that it did not need before.
; CHECK: define internal void @escaping(ptr %p)
; CHECK: store i32 0, ptr addrspace(3)
; CHECK: call void @log(ptr %next)
define internal void @escaping(ptr %p) {
  %next = getelementptr inbounds i32, ptr %p, i64 1
  store i32 0, ptr %next
  call void @log(ptr %next)
  ret void
}

; CHECK-LABEL: define internal void @recursive(
; CHECK: store i32 %n, ptr addrspace(3)
define internal void @recursive(ptr %p, i32 %n) {
  store i32 %n, ptr %p
  %next = getelementptr inbounds i32, ptr %p, i64 1
  call void @recursive(ptr %next, i32 %n)
  ret void
}

; CHECK: define internal void @given_anything(ptr %p)
; CHECK-NEXT: store i32 0, ptr %p
define internal void @given_anything(ptr %p) {
  store i32 0, ptr %p
  ret void
}

; CHECK-LABEL: @kernel(
; CHECK: call void @middle(ptr addrspace(3) @tile, ptr addrspace(1) %out)
define amdgpu_kernel void @kernel(ptr addrspace(1) %out) {
  %q = addrspacecast ptr addrspace(1) %out to ptr
  call void @middle(ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %q)
  call void @escaping(ptr addrspacecast (ptr addrspace(3) @tile to ptr))
  call void @recursive(ptr addrspacecast (ptr addrspace(3) @tile to ptr), i32 1)
  %any = load ptr, ptr %q
  call void @given_anything(ptr %any)
  ret void
}
