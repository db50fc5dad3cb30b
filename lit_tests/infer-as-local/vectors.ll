; A vector of pointers has a space if all its lanes do.
; RUN: %opt -passes=ferrule-infer-as-local -S %s | FileCheck %s
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @one_space(
; CHECK-NOT: addrspacecast
; CHECK: @llvm.masked.gather.v2i32.v2p3(<2 x ptr addrspace(3)> {{align 4 %both|%both, i32 4}},
; CHECK: @llvm.masked.scatter.v2i32.v2p3(<2 x i32> %v, <2 x ptr addrspace(3)> {{align 4 %swapped|%swapped, i32 4}},
; CHECK: store i32 0, ptr addrspace(3) %lane
define void @one_space(ptr addrspace(3) %a, <2 x i32> %i, <2 x i1> %mask) {
  %f = addrspacecast ptr addrspace(3) %a to ptr
  %ps = getelementptr inbounds i32, ptr %f, <2 x i32> %i
  %both = insertelement <2 x ptr> %ps, ptr %f, i32 1
  %v = call <2 x i32> @llvm.masked.gather.v2i32.v2p0(<2 x ptr> %both, i32 4, <2 x i1> %mask, <2 x i32> poison)
  %swapped = shufflevector <2 x ptr> %both, <2 x ptr> poison, <2 x i32> <i32 1, i32 0>
  call void @llvm.masked.scatter.v2i32.v2p0(<2 x i32> %v, <2 x ptr> %swapped, i32 4, <2 x i1> %mask)
  %lane = extractelement <2 x ptr> %swapped, i32 0
  store i32 0, ptr %lane
  ret void
}

; CHECK-LABEL: @one_unknown_lane(
; CHECK: @llvm.masked.gather.v2i32.v2p0
define <2 x i32> @one_unknown_lane(<2 x ptr addrspace(3)> %a, ptr %other, <2 x i1> %mask) {
  %f = addrspacecast <2 x ptr addrspace(3)> %a to <2 x ptr>
  %both = insertelement <2 x ptr> %f, ptr %other, i32 1
  %v = call <2 x i32> @llvm.masked.gather.v2i32.v2p0(<2 x ptr> %both, i32 4, <2 x i1> %mask, <2 x i32> poison)
  ret <2 x i32> %v
}
