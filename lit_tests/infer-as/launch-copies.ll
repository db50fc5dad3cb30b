; The rule holds for a launch. A function that others run too gets it only in a copy.
; RUN: %opt -passes=ferrule-infer-as -S %s | FileCheck %s
; RUN: %opt -passes='ferrule-infer-as<budget=0>' -S %s | FileCheck %s --check-prefix=NONE
; NONE-NOT: store i16 1, ptr addrspace
target triple = "amdgcn-amd-amdhsa"
@tile = internal addrspace(3) global i32 poison
@head = addrspace(1) global ptr null

; CHECK-LABEL: define void @exported()
; CHECK: store i16 1, ptr %
define void @exported() {
  %p = load ptr, ptr addrspace(1) @head
  store i16 1, ptr %p
  ret void
}

; CHECK-LABEL: define internal void @for_both()
; CHECK: store i16 1, ptr %
define internal void @for_both() {
  %p = load ptr, ptr addrspace(1) @head
  store i16 1, ptr %p
  ret void
}

; CHECK-LABEL: @sealed()
; CHECK: call void @exported.as.1()
; CHECK: call void @for_both.as.1()
define amdgpu_kernel void @sealed() {
  call void @exported()
  call void @for_both()
  ret void
}

; CHECK-LABEL: @posting()
; CHECK: call void @exported()
; CHECK: call void @for_both()
define amdgpu_kernel void @posting() {
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr addrspace(1) @head
  call void @exported()
  call void @for_both()
  ret void
}

; CHECK-LABEL: define internal void @exported.as.1()
; CHECK: store i16 1, ptr addrspace(1)

; CHECK-LABEL: define internal void @for_both.as.1()
; CHECK: store i16 1, ptr addrspace(1)
