; A remark blames a loaded pointer only if the rule does not make it global, and then says what goes against the rule.
; RUN: %opt -passes=ferrule-infer-as -pass-remarks-missed=ferrule-infer-as -disable-output %s 2>&1 | FileCheck %s
; RUN: sed 's/^;leak://' %s | %opt -passes=ferrule-infer-as -pass-remarks-missed=ferrule-infer-as -disable-output 2>&1 \
; RUN:   | FileCheck %s --check-prefix=LEAK
; CHECK: 1 access stays generic: the pointer may be global or shared
; LEAK: loaded from memory, where `pointing` may put an address that is not global
target triple = "nvptx64-nvidia-cuda"
@tile = internal addrspace(3) global i32 poison
@table = addrspace(4) constant i32 1
;leak:@pointing = addrspace(1) global ptr addrspacecast (ptr addrspace(4) @table to ptr)

define ptx_kernel void @k(ptr %g, i1 %c) {
  %loaded = load ptr, ptr %g
  %either = select i1 %c, ptr %loaded, ptr addrspacecast (ptr addrspace(3) @tile to ptr)
  store i32 0, ptr %either
  ret void
}
