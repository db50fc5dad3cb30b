; A global pointer may have been moved onto another object, here or in a caller. Its integer is then based on both.
; RUN: %opt -passes=ferrule-infer-as -S %s | %python %S/Inputs/expect_spaces.py
target triple = "amdgcn-amd-amdhsa"
@tile = internal addrspace(3) global [4 x i32] poison

define internal void @given(ptr addrspace(1) %moved) {
  %bits = ptrtoint ptr addrspace(1) %moved to i64
  %next = add i64 %bits, 4
  %p = inttoptr i64 %next to ptr
  store i16 0, ptr %p
  ret void
}

define internal void @widened(ptr addrspace(1) %moved) {
  %flat = addrspacecast ptr addrspace(1) %moved to ptr
  %bits = ptrtoint ptr %flat to i64
  %same = inttoptr i64 %bits to ptr
  store i16 0, ptr %same
  ret void
}

define amdgpu_kernel void @k(ptr addrspace(1) %buffer) {
  %start = ptrtoint ptr addrspace(1) %buffer to i64
  %way = sub i64 ptrtoint (ptr addrspacecast (ptr addrspace(3) @tile to ptr) to i64), %start
  %moved = getelementptr i8, ptr addrspace(1) %buffer, i64 %way
  call void @given(ptr addrspace(1) %moved)
  call void @widened(ptr addrspace(1) %moved)
  %next = add i64 %start, 4
  %p = inttoptr i64 %next to ptr
  store i16 1, ptr %p
  ret void
}
