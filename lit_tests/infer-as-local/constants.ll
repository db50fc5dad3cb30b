; A constant has a space only if it is built on a cast.
; RUN: %opt -passes=ferrule-infer-as-local -S %s | FileCheck %s
target triple = "amdgcn-amd-amdhsa"
@tile = addrspace(3) global [64 x i8] poison
@table = addrspace(1) global [64 x i8] zeroinitializer

; CHECK-LABEL: @expressions(
; CHECK: store i8 0, ptr addrspace(3) getelementptr inbounds (i8, ptr addrspace(3) @tile, i64 8)
; CHECK: store i8 1, ptr addrspace(1) @table
define void @expressions() {
  store i8 0, ptr getelementptr inbounds (i8, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i64 8)
  store i8 1, ptr inttoptr (i64 ptrtoint (ptr addrspace(1) @table to i64) to ptr)
  ret void
}

; CHECK-LABEL: @addresses(
; CHECK: store i8 0, ptr %p
; CHECK: store i8 1, ptr %q
define void @addresses(i1 %c, i64 %address) {
  %p = select i1 %c, ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr inttoptr (i64 139637976727552 to ptr)
  store i8 0, ptr %p
  %from_null = getelementptr i8, ptr null, i64 %address
  %q = select i1 %c, ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %from_null
  store i8 1, ptr %q
  ret void
}

; CHECK-LABEL: @null_is_an_address(
; CHECK: store i8 0, ptr %p
define void @null_is_an_address(i1 %c) null_pointer_is_valid {
  %p = select i1 %c, ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr null
  store i8 0, ptr %p
  ret void
}

; One phi of constants feeds pointers of two spaces.
; CHECK-LABEL: @phi_of_constants(
; CHECK: store i8 0, ptr addrspace(3) %p
; CHECK: store i8 1, ptr addrspace(1) %q
define void @phi_of_constants(i1 %c) {
entry:
  br label %next
next:
  %none = phi ptr [ null, %entry ]
  %p = select i1 %c, ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %none
  %q = select i1 %c, ptr addrspacecast (ptr addrspace(1) @table to ptr), ptr %none
  store i8 0, ptr %p
  store i8 1, ptr %q
  ret void
}
