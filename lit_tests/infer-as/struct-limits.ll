; A struct is followed up to the limits and not past them, whichever function meets its type first, and wherever.
; RUN: %opt -passes=ferrule-infer-as -S %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @shallow(
; CHECK: store i32 0, ptr addrspace(1)
define internal void @shallow([2 x {ptr}] %a) {
  %p = extractvalue [2 x {ptr}] %a, 1, 0
  store i32 0, ptr %p
  ret void
}

; CHECK-LABEL: @deepest(
; CHECK: store i32 0, ptr addrspace(1)
define internal void @deepest({{{{{{{{{{{{ptr}}}}}}}}}}}} %a) {
  %p = extractvalue {{{{{{{{{{{{ptr}}}}}}}}}}}} %a, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0
  store i32 0, ptr %p
  ret void
}

; CHECK-LABEL: @too_deep(
; CHECK: store i32 0, ptr %p
define internal void @too_deep({{{{{{{{{{{{ptr}}}}}}}}}}}} %met_first, {{{{{{{{{{{{{ptr}}}}}}}}}}}}} %a) {
  %p = extractvalue {{{{{{{{{{{{{ptr}}}}}}}}}}}}} %a, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0
  store i32 0, ptr %p
  ret void
}

; CHECK-LABEL: @widest(
; CHECK: store i32 0, ptr addrspace(1)
; CHECK: store i32 1, ptr %q
define internal void @widest([32 x ptr] %a, [33 x ptr] %b) {
  %p = extractvalue [32 x ptr] %a, 31
  store i32 0, ptr %p
  %q = extractvalue [33 x ptr] %b, 0
  store i32 1, ptr %q
  ret void
}

define void @f({{{{{{{{{{{{{ptr}}}}}}}}}}}}} %deep, ptr addrspace(1) %buffer) {
  %out = addrspacecast ptr addrspace(1) %buffer to ptr
  %pair = insertvalue [2 x {ptr}] zeroinitializer, ptr %out, 1, 0
  call void @shallow([2 x {ptr}] %pair)
  %twelve = insertvalue {{{{{{{{{{{{ptr}}}}}}}}}}}} poison, ptr %out, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0
  call void @deepest({{{{{{{{{{{{ptr}}}}}}}}}}}} %twelve)
  %thirteen = insertvalue {{{{{{{{{{{{{ptr}}}}}}}}}}}}} poison, ptr %out, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0
  call void @too_deep({{{{{{{{{{{{ptr}}}}}}}}}}}} %twelve, {{{{{{{{{{{{{ptr}}}}}}}}}}}}} %thirteen)
  %full = insertvalue [32 x ptr] poison, ptr %out, 31
  %over = insertvalue [33 x ptr] poison, ptr %out, 0
  call void @widest([32 x ptr] %full, [33 x ptr] %over)
  ret void
}
