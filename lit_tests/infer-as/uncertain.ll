; Each pointer here only seems to be in one space, or has no place for a cast, so no access through one is narrowed.
; RUN: %opt -passes=ferrule-infer-as -mcpu=gfx90a -S %s | FileCheck %s -implicit-check-not='store i16 1, ptr addrspace'
target triple = "amdgcn-amd-amdhsa"
@tile = internal addrspace(3) global [64 x i32] poison
@heap = addrspace(1) global [64 x i32] zeroinitializer
@flat = external global i32
declare i32 @personality(...)
declare void @publish(ptr)

define void @variable_in_flat_space(i1 %choice) {
  %p = select i1 %choice, ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr @flat
  store i16 1, ptr %p
  ret void
}

define void @changes_in_loop(ptr addrspace(1) %table) {
entry:
  br label %loop
loop:
  %p = phi ptr [ addrspacecast (ptr addrspace(3) @tile to ptr), %entry ], [ %next, %loop ]
  %field = getelementptr inbounds i8, ptr %p, i64 4
  store i16 1, ptr %field
  %next = load ptr, ptr addrspace(1) %table
  br label %loop
}

define internal ptr @gives_shared() {
  ret ptr addrspacecast (ptr addrspace(3) @tile to ptr)
}

define void @no_room(ptr addrspace(3) %tile) personality ptr @personality {
entry:
  %shared = addrspacecast ptr addrspace(3) %tile to ptr
  %p = invoke ptr @gives_shared() to label %done unwind label %dispatch
dispatch:
  %q = phi ptr [ %shared, %entry ]
  %switch = catchswitch within none [ label %catch ] unwind to caller
catch:
  %pad = catchpad within %switch []
  store i16 1, ptr %q
  unreachable
done:
  store i16 1, ptr %p
  ret void
}

; CHECK-LABEL: @constant_fields(
; CHECK: store i8 2, ptr addrspace(1)
; CHECK: store i8 3, ptr addrspace(3)
; CHECK: store i8 4, ptr addrspace(1)
define void @constant_fields() {
  %a = extractvalue { [33 x ptr], ptr } { [33 x ptr] poison, ptr addrspacecast (ptr addrspace(3) @tile to ptr) }, 0, 0
  store i16 1, ptr %a
  %rows = insertvalue [3 x { ptr, i8, ptr }] [
    { ptr, i8, ptr } { ptr @flat, i8 0, ptr @flat },
    { ptr, i8, ptr } { ptr addrspacecast (ptr addrspace(3) @tile to ptr), i8 0, ptr addrspacecast (ptr addrspace(1) @heap to ptr) },
    { ptr, i8, ptr } { ptr addrspacecast (ptr addrspace(1) @heap to ptr), i8 0, ptr @flat }], i8 1, 0, 1
  %b = extractvalue [3 x { ptr, i8, ptr }] %rows, 1, 2
  store i8 2, ptr %b
  %c = extractvalue [3 x { ptr, i8, ptr }] %rows, 1, 0
  store i8 3, ptr %c
  %d = extractvalue [3 x { ptr, i8, ptr }] %rows, 2, 0
  store i8 4, ptr %d
  ret void
}

; A switch has its edges in another order than a branch.
define void @switched(ptr %p) {
  %is_shared = call i1 @llvm.amdgcn.is.shared(ptr %p)
  switch i1 %is_shared, label %done [ i1 false, label %other ]
other:
  store i16 1, ptr %p
  br label %done
done:
  ret void
}

define void @two_pointers_tested(ptr %p, ptr %q) {
  %is_shared = call i1 @llvm.amdgcn.is.shared(ptr %q)
  br i1 %is_shared, label %done, label %next
next:
  %is_private = call i1 @llvm.amdgcn.is.private(ptr %p)
  br i1 %is_private, label %done, label %write
write:
  store i16 1, ptr %p
  br label %done
done:
  ret void
}

; CHECK-LABEL: @tested_and_published(
; CHECK: [[FLAT:%.*]] = getelementptr inbounds i8, ptr %p,
; CHECK: store i8 2, ptr addrspace(3)
; CHECK: @publish(ptr [[FLAT]])
define void @tested_and_published(ptr %p) {
  %is_shared = call i1 @llvm.amdgcn.is.shared(ptr %p)
  call void @llvm.assume(i1 %is_shared)
  %field = getelementptr inbounds i8, ptr %p, i64 4
  store i8 2, ptr %field
  call void @publish(ptr %field)
  ret void
}

define void @far_below(i64 range(i64 -1099511627776, 5) %distance) {
  %start = addrspacecast ptr addrspace(3) @tile to ptr
  %address = ptrtoint ptr %start to i64
  %moved = add i64 %address, %distance
  %p = inttoptr i64 %moved to ptr
  store i16 1, ptr %p
  ret void
}

define void @outside_flat_space(ptr addrspace(2) %region, ptr addrspace(7) %buffer, i1 %choice) {
  %p = addrspacecast ptr addrspace(2) %region to ptr
  ; CHECK: icmp eq ptr %p, null
  icmp eq ptr %p, null
  %q = addrspacecast ptr addrspace(7) %buffer to ptr
  ; CHECK: icmp eq ptr %q, null
  icmp eq ptr %q, null
  ret void
}

; The callee may have other high bits for a short constant address.
; CHECK-LABEL: @reads(
; CHECK: load i16, ptr %p
define internal i16 @reads(ptr %p) {
  %v = load i16, ptr %p
  ret i16 %v
}

; To this function null is an address, and this one is resumed by callers that are not seen yet.
define internal void @takes_null(ptr %p) null_pointer_is_valid {
  store i16 1, ptr %p
  ret void
}

define internal void @coroutine(ptr %p) presplitcoroutine {
  store i16 1, ptr %p
  ret void
}

define void @caller(ptr addrspace(6) %short, i1 %choice) {
  %p = addrspacecast ptr addrspace(6) %short to ptr
  call i16 @reads(ptr %p)
  %maybe = select i1 %choice, ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr null
  call void @takes_null(ptr %maybe)
  call void @coroutine(ptr addrspacecast (ptr addrspace(3) @tile to ptr))
  ret void
}
