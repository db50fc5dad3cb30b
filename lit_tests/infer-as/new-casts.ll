; A pointer whose space LLVM could not have found is not made again by a cast, which would tell it. Global ones may be.
; RUN: %opt -mtriple=nvptx64 -mcpu=sm_80 -passes=ferrule-infer-as -S %s | FileCheck %s
; RUN: %opt -mtriple=amdgcn-amd-amdhsa -mcpu=gfx803 -passes=ferrule-infer-as -S %s | FileCheck %s
@tile = addrspace(3) global [64 x i32] poison
@table = addrspace(4) global [64 x i32] zeroinitializer
@heap = addrspace(1) global [64 x i32] zeroinitializer
declare void @publish(ptr, i32)

; CHECK-LABEL: @constant(ptr %p,
; CHECK: [[FLAT:%.*]] = getelementptr inbounds i32, ptr %p,
; CHECK: load i32, ptr addrspace(4)
; CHECK: @publish(ptr [[FLAT]],
define internal void @constant(ptr %p, i64 %i) {
  %q = getelementptr inbounds i32, ptr %p, i64 %i
  %v = load i32, ptr %q
  call void @publish(ptr %q, i32 %v)
  ret void
}

; CHECK-LABEL: @shared(ptr %p,
; CHECK: [[FLAT:%.*]] = getelementptr inbounds i32, ptr %p,
; CHECK: load i32, ptr addrspace(3)
; CHECK: @publish(ptr [[FLAT]],
define internal void @shared(ptr %p, i64 %i) {
  %q = getelementptr inbounds i32, ptr %p, i64 %i
  %v = load i32, ptr %q
  call void @publish(ptr %q, i32 %v)
  ret void
}

; CHECK-LABEL: @global(ptr addrspace(1) %p,
; CHECK: [[FLAT:%.*]] = addrspacecast ptr addrspace(1) %q to ptr
; CHECK: @publish(ptr [[FLAT]],
define internal void @global(ptr %p, i64 %i) {
  %q = getelementptr inbounds i32, ptr %p, i64 %i
  %v = load i32, ptr %q
  call void @publish(ptr %q, i32 %v)
  ret void
}

; CHECK-LABEL: @from_struct(
; CHECK: [[FLAT:%.*]] = getelementptr inbounds i32, ptr %p,
; CHECK: load i32, ptr addrspace(4)
; CHECK: @publish(ptr [[FLAT]],
define void @from_struct(i64 %i) {
  %pair = insertvalue { ptr, i32 } poison, ptr addrspacecast (ptr addrspace(4) @table to ptr), 0
  %p = extractvalue { ptr, i32 } %pair, 0
  %q = getelementptr inbounds i32, ptr %p, i64 %i
  %v = load i32, ptr %q
  call void @publish(ptr %q, i32 %v)
  ret void
}

; CHECK-LABEL: @from_integer(
; CHECK: [[FLAT:%.*]] = getelementptr inbounds i32, ptr %p,
; CHECK: load i32, ptr addrspace(4)
; CHECK: @publish(ptr [[FLAT]],
define void @from_integer(i64 %i) {
  %start = addrspacecast ptr addrspace(4) @table to ptr
  %address = ptrtoint ptr %start to i64
  %moved = xor i64 %address, 16
  %p = inttoptr i64 %moved to ptr
  %q = getelementptr inbounds i32, ptr %p, i64 %i
  %v = load i32, ptr %q
  call void @publish(ptr %q, i32 %v)
  ret void
}

define void @caller(i64 %i) {
  call void @constant(ptr addrspacecast (ptr addrspace(4) @table to ptr), i64 %i)
  call void @shared(ptr addrspacecast (ptr addrspace(3) @tile to ptr), i64 %i)
  call void @global(ptr addrspacecast (ptr addrspace(1) @heap to ptr), i64 %i)
  ret void
}
