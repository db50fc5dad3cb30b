; With 24 registers a thread, the pass puts nothing on the stack, where a function with another limit would not look.
; RUN: %opt -passes='ferrule-sroa<no-inline>' -mcpu=gfx906 -S %s | FileCheck %s
target triple = "amdgcn-amd-amdhsa"
@sink = addrspace(1) global [64 x i32] zeroinitializer

; Beside twenty words of its own there is room for only some of the eight.
; CHECK-LABEL: @arguments.sroa(
; CHECK-SAME: <20 x i32> %v, i32 %{{[0-9]+}}{{(, i32 %[0-9]+){2,4}[)]}}
define internal void @arguments(ptr addrspace(5) %p, <20 x i32> %v) {
  store volatile <20 x i32> %v, ptr addrspace(1) @sink
  call void @llvm.memcpy(ptr addrspace(1) @sink, ptr addrspace(5) %p, i32 32, i1 false)
  call void @llvm.memcpy(ptr addrspace(1) @sink, ptr addrspace(5) %p, i32 32, i1 false)
  ret void
}

; A result of 40 words is on the stack for both sides. Without its unread field it would be just over the limit.
; CHECK-LABEL: define internal { <28 x i32>, <12 x i32> } @long_result.sroa(i32 %{{[0-9]+}})
define internal { <28 x i32>, <12 x i32> } @long_result(ptr addrspace(5) %p) {
  %v = load i32, ptr addrspace(5) %p
  %l = insertelement <28 x i32> zeroinitializer, i32 %v, i32 0
  %s = insertvalue { <28 x i32>, <12 x i32> } zeroinitializer, <28 x i32> %l, 0
  ret { <28 x i32>, <12 x i32> } %s
}

; One that fits is still pruned.
; CHECK-LABEL: define internal { i32 } @short_result.sroa(i32 %{{[0-9]+}})
define internal { i32, i32 } @short_result(ptr addrspace(5) %p) {
  %v = load i32, ptr addrspace(5) %p
  %s = insertvalue { i32, i32 } zeroinitializer, i32 %v, 0
  ret { i32, i32 } %s
}
define amdgpu_kernel void @kernel(<20 x i32> %v) "amdgpu-num-vgpr"="24" {
  %a = alloca [8 x i32], addrspace(5)
  %b = alloca i32, addrspace(5)
  call void @arguments(ptr addrspace(5) %a, <20 x i32> %v)
  %long = call { <28 x i32>, <12 x i32> } @long_result(ptr addrspace(5) %b)
  %lanes = extractvalue { <28 x i32>, <12 x i32> } %long, 0
  store volatile <28 x i32> %lanes, ptr addrspace(1) @sink
  %short = call { i32, i32 } @short_result(ptr addrspace(5) %b)
  %word = extractvalue { i32, i32 } %short, 0
  store volatile i32 %word, ptr addrspace(1) @sink
  ret void
}
