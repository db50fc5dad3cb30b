; An address keeps its space through arithmetic that cannot leave it.
; RUN: %opt -passes=ferrule-infer-as -S %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"
@tile = internal addrspace(3) global [8192 x i8] poison, align 4096

; CHECK-LABEL: @swizzled(
; CHECK: store i8 1, ptr addrspace(3)
define void @swizzled(i64 %i, i64 %x) {
  %at = getelementptr inbounds i8, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i64 %i
  %address = ptrtoint ptr %at to i64
  %bits = and i64 %x, 4080
  %moved = xor i64 %address, %bits
  %p = inttoptr i64 %moved to ptr
  store i8 1, ptr %p
  ret void
}

; CHECK-LABEL: @rounded_up(
; CHECK: store i8 1, ptr addrspace(3)
define void @rounded_up(i64 %i, i64 %x) {
  %at = getelementptr inbounds i8, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i64 %i
  %address = ptrtoint ptr %at to i64
  %up = add i64 %address, 15
  %moved = and i64 %up, -16
  %p = inttoptr i64 %moved to ptr
  store i8 1, ptr %p
  ret void
}

; CHECK-LABEL: @bounded_offset(
; CHECK: store i8 1, ptr addrspace(3)
define void @bounded_offset(i64 %i, i64 %x) {
  %at = getelementptr inbounds i8, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i64 %i
  %address = ptrtoint ptr %at to i64
  %small = urem i64 %x, 100
  %moved = add i64 %small, %address
  %p = inttoptr i64 %moved to ptr
  store i8 1, ptr %p
  ret void
}

; CHECK-LABEL: @beyond_its_alignment(
; CHECK: store i8 1, ptr %p
define void @beyond_its_alignment(i64 %i, i64 %x) {
  %at = getelementptr inbounds i8, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i64 %i
  %address = ptrtoint ptr %at to i64
  %bits = and i64 %x, 32768
  %moved = xor i64 %address, %bits
  %p = inttoptr i64 %moved to ptr
  store i8 1, ptr %p
  ret void
}

; CHECK-LABEL: @any_offset(
; CHECK: store i8 1, ptr %p
define void @any_offset(i64 %i, i64 %x) {
  %at = getelementptr inbounds i8, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i64 %i
  %address = ptrtoint ptr %at to i64
  %moved = add i64 %address, %x
  %p = inttoptr i64 %moved to ptr
  store i8 1, ptr %p
  ret void
}

; CHECK-LABEL: @downwards(
; CHECK: store i8 1, ptr %p
define void @downwards(i64 %i, i64 %x) {
  %at = getelementptr inbounds i8, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i64 %i
  %address = ptrtoint ptr %at to i64
  %small = urem i64 %x, 100
  %moved = sub i64 %address, %small
  %p = inttoptr i64 %moved to ptr
  store i8 1, ptr %p
  ret void
}

; CHECK-LABEL: @low_half(
; CHECK: store i8 1, ptr %p
define void @low_half(i64 %i, i64 %x) {
  %at = getelementptr inbounds i8, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i64 %i
  %address = ptrtoint ptr %at to i64
  %moved = and i64 %address, 4294967295
  %p = inttoptr i64 %moved to ptr
  store i8 1, ptr %p
  ret void
}

; CHECK-LABEL: @rounded_constant(
; CHECK: store i8 1, ptr addrspace(3)
define void @rounded_constant() {
  %up = and i64 add (i64 ptrtoint (ptr addrspacecast (ptr addrspace(3) @tile to ptr) to i64), i64 127), -128
  %p = inttoptr i64 %up to ptr
  store i8 1, ptr %p
  ret void
}

; CHECK-LABEL: @all_constant(
; CHECK: store i8 1, ptr addrspace(3)
; CHECK: store i8 2, ptr inttoptr
define void @all_constant() {
  store i8 1, ptr inttoptr (i64 add (i64 ptrtoint (ptr addrspacecast (ptr addrspace(3) @tile to ptr) to i64), i64 64) to ptr)
  store i8 2, ptr inttoptr (i64 xor (i64 ptrtoint (ptr addrspacecast (ptr addrspace(3) @tile to ptr) to i64), i64 32768) to ptr)
  ret void
}

; A shared address is not its own generic form.
; CHECK-LABEL: @narrow_address(
; CHECK: store i8 1, ptr %p
define void @narrow_address(ptr addrspace(3) %at) {
  %address = ptrtoint ptr addrspace(3) %at to i64
  %moved = add i64 %address, 16
  %p = inttoptr i64 %moved to ptr
  store i8 1, ptr %p
  ret void
}

; CHECK-LABEL: @swizzled_in_loop(
; CHECK: store i8 1, ptr addrspace(3)
; CHECK: store i8 2, ptr %q
define void @swizzled_in_loop(ptr %other, i1 %again) {
entry:
  br label %loop
loop:
  %row = phi ptr [ addrspacecast (ptr addrspace(3) @tile to ptr), %entry ], [ %next, %loop ]
  %mixed = phi ptr [ addrspacecast (ptr addrspace(3) @tile to ptr), %entry ], [ %later, %loop ]
  %address = ptrtoint ptr %row to i64
  %moved = xor i64 %address, 16
  %p = inttoptr i64 %moved to ptr
  store i8 1, ptr %p
  %mixed.address = ptrtoint ptr %mixed to i64
  %mixed.moved = xor i64 %mixed.address, 16
  %q = inttoptr i64 %mixed.moved to ptr
  store i8 2, ptr %q
  %next = getelementptr inbounds i8, ptr %row, i64 128
  %later = getelementptr inbounds i8, ptr %other, i64 128
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
