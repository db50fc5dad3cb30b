; Outside a kernel, llc finds dynamic LDS through a table. For a phi that names it on the edge from the entry block, it
; would look it up before it has the kernel's number, and abort.
; RUN: %opt -passes=ferrule-infer-as %s | llc -mcpu=gfx90a | FileCheck %s
; CHECK: s_endpgm
target triple = "amdgcn-amd-amdhsa"
@dyn = external addrspace(3) global [0 x i32]
define void @clear(i32 %n) {
entry:
  br label %loop
loop:
  %p = phi ptr [ addrspacecast (ptr addrspace(3) @dyn to ptr), %entry ], [ %next, %loop ]
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  store i32 0, ptr %p
  %next = getelementptr inbounds i32, ptr %p, i32 1
  %j = add i32 %i, 1
  %more = icmp ult i32 %j, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
define amdgpu_kernel void @k(i32 %n) {
  call void @clear(i32 %n)
  ret void
}
