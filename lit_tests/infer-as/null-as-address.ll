; In a flat space other than 0, null is an address like any other: zeros in a slot point somewhere, and so does null.
; RUN: %opt -passes='ferrule-infer-as<flat=4>' -S %s | FileCheck %s
@tile = internal addrspace(3) global [64 x i32] poison
@zeroed = internal addrspace(1) global ptr addrspace(4) poison
@filled = internal addrspace(1) global ptr addrspace(4) poison
@plain = internal addrspace(1) global ptr addrspace(4) poison

; CHECK: store i8 0, ptr addrspace(4) %a
; CHECK: store i8 1, ptr addrspace(4) %b
; CHECK: store i8 2, ptr addrspace(4) %c
; CHECK: store i8 3, ptr addrspace(3)
define void @f(i1 %choice) {
  %shared = addrspacecast ptr addrspace(3) @tile to ptr addrspace(4)
  store ptr addrspace(4) %shared, ptr addrspace(1) @zeroed
  store i64 0, ptr addrspace(1) @zeroed
  %a = load ptr addrspace(4), ptr addrspace(1) @zeroed
  store i8 0, ptr addrspace(4) %a
  store ptr addrspace(4) %shared, ptr addrspace(1) @filled
  call void @llvm.memset(ptr addrspace(1) @filled, i8 0, i64 8, i1 false)
  %b = load ptr addrspace(4), ptr addrspace(1) @filled
  store i8 1, ptr addrspace(4) %b
  store ptr addrspace(4) %shared, ptr addrspace(1) @plain
  %place = select i1 %choice, ptr addrspace(4) addrspacecast (ptr addrspace(1) @plain to ptr addrspace(4)), ptr addrspace(4) null
  %c = load ptr addrspace(4), ptr addrspace(4) %place
  store i8 2, ptr addrspace(4) %c
  %d = load ptr addrspace(4), ptr addrspace(1) @plain
  store i8 3, ptr addrspace(4) %d
  ret void
}
