; Each integer here may be the address of an object in another space, so no access through one is narrowed.
; RUN: %opt -passes=ferrule-infer-as -mcpu=sm_80 -S %s | FileCheck %s -implicit-check-not='store i16 1, ptr addrspace'
; CHECK-LABEL: @control(
; CHECK: store i16 1, ptr addrspace(3)
target triple = "nvptx64-nvidia-cuda"
@tile = internal addrspace(3) global [8192 x i8] poison, align 16

define void @control(i8 %byte) {
  %start = addrspacecast ptr addrspace(3) @tile to ptr
  %address = ptrtoint ptr %start to i64
  %up = zext i8 %byte to i64
  %moved = add i64 %address, %up
  %p = inttoptr i64 %moved to ptr
  store i16 1, ptr %p
  ret void
}

define void @arithmetic(i8 %byte) {
  %start = addrspacecast ptr addrspace(3) @tile to ptr
  %address = ptrtoint ptr %start to i64
  %product = mul i64 %address, 3
  %near_product = add i64 %product, 1
  %a = inttoptr i64 %near_product to ptr
  store i16 1, ptr %a
  %low_bits = and i64 %address, 255
  %b = inttoptr i64 %low_bits to ptr
  store i16 1, ptr %b
  ; Another space may lie just below the shared window.
  %either_way = sext i8 %byte to i64
  %moved = add i64 %address, %either_way
  %c = inttoptr i64 %moved to ptr
  store i16 1, ptr %c
  ret void
}

; A pointer that has left its object gives an integer that is based on the one that it has reached as well.
define void @strayed(i64 %distance, i64 %mask) {
  %start = addrspacecast ptr addrspace(3) @tile to ptr
  %far = getelementptr i8, ptr %start, i64 %distance
  %address = ptrtoint ptr %far to i64
  %moved = xor i64 %address, 4
  %a = inttoptr i64 %moved to ptr
  store i16 1, ptr %a
  %frozen = freeze ptr %far
  %frozen_address = ptrtoint ptr %frozen to i64
  %frozen_moved = xor i64 %frozen_address, 4
  %b = inttoptr i64 %frozen_moved to ptr
  store i16 1, ptr %b
  %masked = call ptr @llvm.ptrmask(ptr %start, i64 %mask)
  %masked_address = ptrtoint ptr %masked to i64
  %masked_moved = xor i64 %masked_address, 4
  %c = inttoptr i64 %masked_moved to ptr
  store i16 1, ptr %c
  call void @given(ptr %far)
  %d = call ptr @flipped(ptr %far, i1 true)
  store i16 1, ptr %d
  ret void
}

define internal void @given(ptr %p) {
  %address = ptrtoint ptr %p to i64
  %a = inttoptr i64 %address to ptr
  store i16 1, ptr %a
  %moved = xor i64 %address, 4
  %b = inttoptr i64 %moved to ptr
  store i16 1, ptr %b
  ret void
}

define internal ptr @flipped(ptr %p, i1 %choice) {
  %address = ptrtoint ptr %p to i64
  %moved = xor i64 %address, 4
  %q = inttoptr i64 %moved to ptr
  ret ptr %q
}

define void @strays_later(i64 %distance) {
entry:
  br label %loop
loop:
  %p = phi ptr [ addrspacecast (ptr addrspace(3) @tile to ptr), %entry ], [ %next, %loop ]
  %address = ptrtoint ptr %p to i64
  %moved = xor i64 %address, 4
  %a = inttoptr i64 %moved to ptr
  store i16 1, ptr %a
  %next = getelementptr i8, ptr %p, i64 %distance
  br label %loop
}

; The bits of a narrow pointer are not those of its flat form.
define void @narrow_bits(ptr addrspace(3) %narrow) {
  %address = ptrtoint ptr addrspace(3) %narrow to i64
  %a = inttoptr i64 %address to ptr
  store i16 1, ptr %a
  ret void
}
