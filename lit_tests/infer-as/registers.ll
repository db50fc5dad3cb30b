; A pointer whose flat form must stay is cast, and not computed twice. A second run leaves that alone.
; RUN: %opt -mtriple=nvptx64 -mcpu=sm_80 -passes=ferrule-infer-as -S < %s > %t.ptx.ll
; RUN: FileCheck %s -check-prefixes=CHECK,PTX < %t.ptx.ll
; RUN: %opt -passes=ferrule-infer-as -S < %t.ptx.ll | diff %t.ptx.ll -
; RUN: %opt -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -passes=ferrule-infer-as -S < %s > %t.amd.ll
; RUN: FileCheck %s -check-prefixes=CHECK,AMD < %t.amd.ll
; RUN: %opt -passes=ferrule-infer-as -S < %t.amd.ll | diff %t.amd.ll -
; RUN: %opt -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -passes=ferrule-infer-as-local -S %s \
; RUN:   | FileCheck %s -check-prefix=LOCAL
; LOCAL-NOT: nonnull
@tile = addrspace(3) global [64 x i32] poison
declare void @publish(ptr)

; CHECK-LABEL: @cursor(
; CHECK: %p = phi ptr [
; PTX-NEXT: [[NARROW:%.*]] = addrspacecast ptr %p to ptr addrspace(3)
; AMD-NEXT: [[NARROW:%.*]] = call ptr addrspace(3) @llvm.amdgcn.addrspacecast.nonnull.p3.p0(ptr %p)
; CHECK-NEXT: store i32 0, ptr addrspace(3) [[NARROW]]
; CHECK-NOT: addrspace(3)
; CHECK: ret void
define void @cursor(i64 %step, i1 %again) {
entry:
  br label %loop
loop:
  %p = phi ptr [ addrspacecast (ptr addrspace(3) @tile to ptr), %entry ], [ %next, %loop ]
  store i32 0, ptr %p
  call void @publish(ptr %p)
  %next = getelementptr i32, ptr %p, i64 %step
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @cursor_or_null(
; CHECK: %p = phi ptr [
; CHECK-NEXT: addrspacecast ptr %p to ptr addrspace(3)
define void @cursor_or_null(ptr addrspace(3) %start, i64 %step, i1 %again) {
entry:
  %flat = addrspacecast ptr addrspace(3) %start to ptr
  %first = getelementptr i32, ptr %flat, i64 %step
  br label %loop
loop:
  %p = phi ptr [ %first, %entry ], [ %next, %loop ]
  store i32 0, ptr %p
  call void @publish(ptr %p)
  %next = getelementptr inbounds i32, ptr %p, i64 %step
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @offsets(
; CHECK: %row = getelementptr i32, ptr addrspacecast
; CHECK-NEXT: [[ROW:%.*]] = {{.*}}addrspacecast{{.*}}ptr %row
; CHECK-NEXT: [[CELL:%.*]] = getelementptr inbounds i8, ptr addrspace(3) [[ROW]], i64 4
; CHECK: store i32 0, ptr addrspace(3) [[CELL]]
define void @offsets(i64 %i) {
  %row = getelementptr i32, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i64 %i
  %cell = getelementptr inbounds i8, ptr %row, i64 4
  store i32 0, ptr %cell
  call void @publish(ptr %cell)
  ret void
}

; %far may be outside the window, where a cast means nothing.
; CHECK-LABEL: @there_and_back(
; CHECK: getelementptr i8, ptr addrspace(3) @tile, i64 %there
define void @there_and_back(i64 %there, i64 %back) {
  %far = getelementptr i8, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i64 %there
  call void @publish(ptr %far)
  %near = getelementptr i8, ptr %far, i64 %back
  store i32 0, ptr %near
  ret void
}

; CHECK-LABEL: @offset_or_null(
; PTX: addrspacecast ptr %row to ptr addrspace(3)
; AMD: getelementptr i32, ptr addrspace(3) %start, i64 %i
define void @offset_or_null(ptr addrspace(3) %start, i64 %i) {
  %flat = addrspacecast ptr addrspace(3) %start to ptr
  %row = getelementptr i32, ptr %flat, i64 %i
  store i32 0, ptr %row
  call void @publish(ptr %row)
  ret void
}

; CHECK-LABEL: @cast_already(
; AMD: addrspacecast.nonnull.p3.p0(ptr %row)
define internal ptr addrspace(3) @cast_already(ptr %row) {
  call void @publish(ptr %row)
  %narrow = addrspacecast ptr %row to ptr addrspace(3)
  ret ptr addrspace(3) %narrow
}

define void @calls_it() {
  call ptr addrspace(3) @cast_already(ptr addrspacecast (ptr addrspace(3) @tile to ptr))
  ret void
}

; The intrinsic takes no vector.
; CHECK-LABEL: @lanes(
; CHECK-NOT: nonnull
; CHECK: ret
define <2 x ptr addrspace(3)> @lanes(<2 x i64> %i) {
  %rows = getelementptr inbounds i32, ptr addrspacecast (ptr addrspace(3) @tile to ptr), <2 x i64> %i
  %cells = getelementptr i32, <2 x ptr> %rows, <2 x i64> %i
  store <2 x ptr> %cells, ptr addrspace(3) @tile
  %narrow = addrspacecast <2 x ptr> %cells to <2 x ptr addrspace(3)>
  ret <2 x ptr addrspace(3)> %narrow
}
