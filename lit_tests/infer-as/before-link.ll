; A link's optimiser may replace a stack object, and on NVPTX makes a move of long copies, which the code generator
; deletes if its spaces differ. So before a link these stay generic.
; DEFINE: %{run} = %opt -mcpu=sm_80 -ferrule-passes=ferrule-infer-as -S %s
; RUN: %{run} -passes='lto-pre-link<O1>' | FileCheck %s -check-prefixes=CHECK,EARLY
; RUN: %{run} -passes='thinlto-pre-link<O1>' | FileCheck %s -check-prefixes=CHECK,EARLY
; RUN: %{run} -passes='default<O1>' | FileCheck %s -check-prefixes=CHECK,LAST
; RUN: %opt -passes=ferrule-infer-as,globalopt -S %s | FileCheck %s -check-prefix=VARIABLE
target triple = "nvptx64-nvidia-cuda"
@table = internal addrspace(3) global [4 x ptr] poison
declare void @fill(ptr)

; CHECK-LABEL: @copies(
; CHECK: @llvm.memcpy.p1.p0.i64({{.*}} i64 127,
; EARLY: @llvm.memcpy.p0.p0.i64({{.*}} i64 128,
; EARLY: @llvm.memcpy.p0.p0.i64({{.*}} i64 %n,
; EARLY: @llvm.memcpy.p1.p0.i64({{.*}} i64 24,
; LAST: @llvm.memcpy.p1.p0.i64({{.*}} i64 128,
; LAST: @llvm.memcpy.p1.p0.i64({{.*}} i64 %n,
; LAST: @llvm.memcpy.p1.p5.i64({{.*}} i64 24,
define ptx_kernel void @copies(ptr %out, ptr %slot, i64 %n) {
  %cells = alloca [3 x i64]
  %from = load ptr, ptr %slot
  call void @llvm.memcpy(ptr %out, ptr %from, i64 127, i1 false)
  call void @fill(ptr %cells)
  call void @llvm.memcpy(ptr %out, ptr %from, i64 128, i1 false)
  call void @fill(ptr %cells)
  call void @llvm.memcpy(ptr %out, ptr %from, i64 %n, i1 false)
  call void @fill(ptr %cells)
  call void @llvm.memcpy(ptr %out, ptr %cells, i64 24, i1 false)
  ret void
}

; CHECK-LABEL: @aggregates(
; EARLY: load [2000 x i8], ptr %in
; EARLY: store [2000 x i8] %all, ptr %out
; LAST: load [2000 x i8], ptr addrspace(1)
; LAST: store [2000 x i8] %all, ptr addrspace(1)
; CHECK: store i32 0, ptr addrspace(1)
define ptx_kernel void @aggregates(ptr %in, ptr %out) {
  %all = load [2000 x i8], ptr %in
  call void @fill(ptr null)
  store [2000 x i8] %all, ptr %out
  store i32 0, ptr %in
  ret void
}

; GlobalOpt would delete the alloca from under a cast.
; VARIABLE-LABEL: @to_variable(
; VARIABLE-NOT: memcpy
; VARIABLE: ret void
define ptx_kernel void @to_variable() {
  %slots = alloca [3 x ptr]
  call void @llvm.memcpy(ptr addrspacecast (ptr addrspace(3) @table to ptr), ptr %slots, i64 24, i1 false)
  ret void
}
