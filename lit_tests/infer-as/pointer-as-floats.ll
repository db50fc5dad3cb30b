; LLVM 23's AMDGPU makes an invalid cast when it promotes an array of pointers of which one is accessed as floats.
; RUN: %opt -passes=ferrule-infer-as -mcpu=gfx1100 -S %s -o %t.ll
; RUN: llc -mcpu=gfx1100 %t.ll -o /dev/null
; RUN: FileCheck %s --check-prefixes=CHECK,%if llvm-since-23 %{FLAT%} %else %{NARROW%} < %t.ll
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(<2 x float> %floats) {
  %pointers = alloca [4 x ptr], align 16, addrspace(5)
  %flat = addrspacecast ptr addrspace(5) %pointers to ptr
  %second = getelementptr inbounds ptr, ptr %flat, i32 1
  ; FLAT: store <2 x float> %floats, ptr %
  ; NARROW: store <2 x float> %floats, ptr addrspace(5)
  store <2 x float> %floats, ptr %second, align 8
  %numbers = alloca [4 x i64], align 16, addrspace(5)
  %other = addrspacecast ptr addrspace(5) %numbers to ptr
  ; CHECK: store <2 x float> %floats, ptr addrspace(5)
  store <2 x float> %floats, ptr %other, align 8
  ret void
}
