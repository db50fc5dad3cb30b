; A cast that changes no register is copied to each block that uses it.
; RUN: %opt -mtriple=x86_64 -passes='ferrule-sink' -S %s | FileCheck %s -check-prefix=CHECK
; RUN: %opt -mtriple=x86_64 -passes='ferrule-sink<no-casts>' -S %s | FileCheck %s -check-prefix=OFF
; RUN: %opt -mtriple=unknown -passes='ferrule-sink' -S %s | FileCheck %s -check-prefix=OFF
; RUN: %opt -mtriple=amdgcn-amd-amdhsa -passes='ferrule-sink' -S %s | FileCheck %s -check-prefix=GPU
declare void @use(i64, i64)

; CHECK-LABEL: @free(
; CHECK-NEXT: entry:
; CHECK-NEXT: br
; CHECK: left:
; CHECK-NEXT: %i = ptrtoint ptr %p to i64, !tag
; CHECK-NEXT: @use(i64 %i, i64 %i)
; CHECK: right:
; CHECK-NEXT: [[COPY:%.*]] = ptrtoint ptr %p to i64
; CHECK: phi i64 [ 0, %left ], [ [[COPY]], %right ]
; OFF-LABEL: @free(
; OFF-NEXT: entry:
; OFF-NEXT: ptrtoint
define i64 @free(ptr %p, i1 %c) {
entry:
  %i = ptrtoint ptr %p to i64, !tag !{}
  br i1 %c, label %left, label %right
left:
  call void @use(i64 %i, i64 %i)
  br label %exit
right:
  br label %exit
exit:
  %r = phi i64 [ 0, %left ], [ %i, %right ]
  ret i64 %r
}

; CHECK-LABEL: @changes_registers(
; CHECK-NEXT: bitcast
define i64 @changes_registers(double %d) {
  %i = bitcast double %d to i64
  br label %exit
exit:
  ret i64 %i
}

; GPU-LABEL: @spaces(
; GPU-NEXT: addrspacecast ptr addrspace(3) %b
; GPU: exit:
; GPU-NEXT: addrspacecast ptr addrspace(1) %a
define void @spaces(ptr addrspace(1) %a, ptr addrspace(3) %b) {
  %free = addrspacecast ptr addrspace(1) %a to ptr
  %dear = addrspacecast ptr addrspace(3) %b to ptr
  br label %exit
exit:
  store ptr %free, ptr %dear
  ret void
}
