; On a GPU, a constant that shows a space or needs a window base is not put in for an argument, a result or a load.
; RUN: %opt -mtriple=amdgcn-amd-amdhsa -passes=ferrule-ipsccp -S %s | FileCheck %s -check-prefixes=CHECK,GPU,AMD
; RUN: %opt -mtriple=nvptx64 -passes=ferrule-ipsccp -S %s | FileCheck %s -check-prefixes=CHECK,GPU,PTX
; RUN: %opt -passes=ferrule-ipsccp -S %s | FileCheck %s -check-prefixes=CHECK,CPU
@tile = addrspace(3) global [64 x i32] poison, align 8
@table = addrspace(4) global [64 x i32] zeroinitializer, align 4
@heap = addrspace(1) global [64 x i32] zeroinitializer, align 4
@names = addrspace(1) constant ptr addrspacecast (ptr addrspace(4) @table to ptr)
@saved = internal addrspace(1) global ptr undef
@alias = alias i32, ptr addrspace(3) @tile
declare void @use(...)

; CHECK-LABEL: @arguments(
; AMD-SAME: ptr addrspace(3) align 8 %lds,
; GPU: @use(ptr %constant, i64 %address, { ptr } %boxed)
; CPU: @use(ptr addrspacecast (ptr addrspace(4) @table to ptr), i64 ptrtoint
; AMD: @use(ptr addrspace(3) %lds, ptr addrspace(3) %renamed)
; PTX: @use(ptr addrspace(3) @tile, ptr addrspace(3) @alias)
; CHECK: @use(ptr addrspacecast (ptr addrspace(1) @heap to ptr), ptr addrspace(4) @table, ptr addrspace(3) addrspacecast (ptr null to ptr addrspace(3)), ptr @caller)
define internal void @arguments(ptr %constant, i64 %address, { ptr } %boxed, ptr addrspace(3) %lds, ptr addrspace(3) %renamed,
                                ptr %global, ptr addrspace(4) %narrow, ptr addrspace(3) %null, ptr %function) {
  call void (...) @use(ptr %constant, i64 %address, { ptr } %boxed)
  call void (...) @use(ptr addrspace(3) %lds, ptr addrspace(3) %renamed)
  call void (...) @use(ptr %global, ptr addrspace(4) %narrow, ptr addrspace(3) %null, ptr %function)
  ret void
}

define internal ptr @result() {
  ret ptr addrspacecast (ptr addrspace(3) @tile to ptr)
}

; CHECK-LABEL: @caller(
; GPU: @use(ptr %returned, ptr %named, ptr %loaded)
; CPU: @use(ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr addrspacecast (ptr addrspace(4) @table to ptr), ptr addrspacecast
; CHECK: @use(ptr addrspace(3) @tile)
define void @caller(i1 %choice) personality ptr addrspacecast (ptr addrspace(3) @tile to ptr) {
entry:
  call void @arguments(ptr addrspacecast (ptr addrspace(4) @table to ptr),
                       i64 ptrtoint (ptr addrspacecast (ptr addrspace(3) @tile to ptr) to i64),
                       { ptr } { ptr addrspacecast (ptr addrspace(3) @tile to ptr) }, ptr addrspace(3) @tile, ptr addrspace(3) @alias,
                       ptr addrspacecast (ptr addrspace(1) @heap to ptr), ptr addrspace(4) @table,
                       ptr addrspace(3) addrspacecast (ptr null to ptr addrspace(3)), ptr @caller)
  %returned = call ptr @result()
  %named = load ptr, ptr addrspace(1) @names
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr addrspace(1) @saved
  %loaded = load ptr, ptr addrspace(1) @saved
  call void (...) @use(ptr %returned, ptr %named, ptr %loaded)
  br label %next
next:
  %own = phi ptr addrspace(3) [ @tile, %entry ]
  call void (...) @use(ptr addrspace(3) %own)
  ret void
}
