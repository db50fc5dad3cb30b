; An access that stays generic because the target lacks it is hidden from LLVM's own inference, which would make it.
; RUN: %opt -mtriple=nvptx64 -mcpu=sm_80 -passes=ferrule-infer-as -S %s | FileCheck %s -check-prefixes=CHECK,PTX -DR=l
; RUN: %opt -mtriple=nvptx -mcpu=sm_80 -passes=ferrule-infer-as -S %s | FileCheck %s -check-prefixes=CHECK,PTX -DR=r
; RUN: %opt -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -passes=ferrule-infer-as -S %s | FileCheck %s -check-prefixes=CHECK,AMD -DR=v
; RUN: %opt -mtriple=nvptx64 -passes=ferrule-infer-as -S < %s > %t
; RUN: %opt -mtriple=nvptx64 -passes=ferrule-infer-as,ferrule-infer-as -S < %s | diff %t -
; RUN: %opt -mtriple=nvptx64 -passes=ferrule-infer-as -pass-remarks-missed=ferrule -disable-output %s 2>&1 | FileCheck %s -check-prefix=WHY
; WHY: the target has no access of this kind to constant memory

; CHECK-LABEL: @write(
; CHECK: %hidden = call ptr asm "", "=[[R]],0"(ptr %p) [[PURE:#[0-9]+]]
; CHECK-NEXT: store i32 0, ptr %hidden
define void @write(ptr addrspace(4) %table) {
  %p = addrspacecast ptr addrspace(4) %table to ptr
  store i32 0, ptr %p
  ret void
}

; CHECK-LABEL: @alone(
; CHECK: store i32 0, ptr %hidden
define void @alone(ptr addrspace(4) %table) null_pointer_is_valid {
  %p = addrspacecast ptr addrspace(4) %table to ptr
  store i32 0, ptr %p
  ret void
}

; CHECK-LABEL: @copy(
; CHECK: @llvm.memcpy.p0.p4.i64(ptr %hidden, ptr addrspace(4) %table,
; CHECK: @llvm.memmove.p0.p0.i64(ptr %unknown, ptr %p, i64 %n, i1 true)
define void @copy(ptr addrspace(4) %table, ptr %unknown, i64 %n) {
  %p = addrspacecast ptr addrspace(4) %table to ptr
  call void @llvm.memcpy(ptr %p, ptr %p, i64 %n, i1 false)
  call void @llvm.memmove(ptr %unknown, ptr %p, i64 %n, i1 true)
  ret void
}

; CHECK-LABEL: @lanes(
; CHECK: [[FIRST:%.*]] = extractelement <2 x ptr> %p, i32 0
; CHECK: [[A:%.*]] = call ptr asm "", "=[[R]],0"(ptr [[FIRST]])
; CHECK: [[HALF:%.*]] = insertelement <2 x ptr> poison, ptr [[A]], i32 0
; CHECK: [[SECOND:%.*]] = extractelement <2 x ptr> %p, i32 1
; CHECK: [[B:%.*]] = call ptr asm "", "=[[R]],0"(ptr [[SECOND]])
; CHECK: [[BOTH:%.*]] = insertelement <2 x ptr> [[HALF]], ptr [[B]], i32 1
; CHECK: @llvm.masked.scatter.v2i32.v2p0(<2 x i32> zeroinitializer, <2 x ptr> {{(align 4 )?}}[[BOTH]],
define void @lanes(<2 x ptr addrspace(4)> %table, <2 x i1> %mask) {
  %p = addrspacecast <2 x ptr addrspace(4)> %table to <2 x ptr>
  call void @llvm.masked.scatter.v2i32.v2p0(<2 x i32> zeroinitializer, <2 x ptr> %p, i32 4, <2 x i1> %mask)
  ret void
}

; NVPTX makes a plain load and store of an update that it finds on the stack, which is better than a generic atomic.
; CHECK-LABEL: @stack(
; PTX: atomicrmw add ptr %p
; PTX: cmpxchg ptr %hidden
; AMD-NOT: asm
; CHECK: ret void
define void @stack(ptr addrspace(5) %cell) {
  %p = addrspacecast ptr addrspace(5) %cell to ptr
  atomicrmw add ptr %p, i32 1 monotonic
  cmpxchg ptr %p, i32 0, i32 1 monotonic monotonic
  ret void
}

; CHECK: attributes [[PURE]] = { nounwind willreturn memory(none) }
