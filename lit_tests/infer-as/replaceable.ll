; What a body returns, or is given, counts only if calls certainly reach that body. An inline one is made internal for it.
; RUN: %opt -passes=ferrule-infer-as -S %s | FileCheck %s
; RUN: sed 's/^;loads//' %s | %opt -passes=ferrule-infer-as -S | FileCheck %s -check-prefixes=CHECK,LOADS
target triple = "nvptx64-nvidia-cuda"
@tile = internal addrspace(3) global [64 x i32] poison
@slot = internal addrspace(3) global ptr poison
@pointer = addrspace(1) global ptr @address_taken

; CHECK: define weak ptr @weak()
define weak ptr @weak() {
  ret ptr addrspacecast (ptr addrspace(3) @tile to ptr)
}

; CHECK: define linkonce_odr ptr @address_taken()
define linkonce_odr ptr @address_taken() {
  ret ptr addrspacecast (ptr addrspace(3) @tile to ptr)
}

; CHECK: define internal ptr @inline()
define linkonce_odr ptr @inline() {
  ret ptr addrspacecast (ptr addrspace(3) @tile to ptr)
}

; CHECK: define ptr @visible()
define ptr @visible() {
  ret ptr addrspacecast (ptr addrspace(3) @tile to ptr)
}

; Another module's body might do something else with the slot.
; LOADS: define internal void @writes_slot()
define linkonce_odr void @writes_slot() {
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr addrspace(3) @slot
  ret void
}

; CHECK-LABEL: @caller(
; CHECK: store i8 0, ptr %a
; CHECK: store i8 1, ptr %b
; CHECK: store i8 2, ptr addrspace(3)
; CHECK: store i8 3, ptr addrspace(3)
; LOADS: store i8 4, ptr addrspace(3)
define void @caller() {
  %a = call ptr @weak()
  store i8 0, ptr %a
  %b = call ptr @address_taken()
  store i8 1, ptr %b
  %c = call ptr @inline()
  store i8 2, ptr %c
  %d = call ptr @visible()
  store i8 3, ptr %d
  call void @writes_slot()
;loads %e = load ptr, ptr addrspace(3) @slot
;loads store i8 4, ptr %e
  ret void
}
