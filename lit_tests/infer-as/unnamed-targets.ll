; A direct call of these would not compile, though the program may never choose them. Each run enables one.
; DEFINE: %{way} = none
; DEFINE: %{run} = sed 's/^ *;%{way}://' %s | %opt -passes=ferrule-infer-as -S | FileCheck %s
; RUN: %{run} --check-prefix=DIRECT
; DIRECT: call void @chosen(
; CHECK: call void %target(ptr
; REDEFINE: %{way} = aligned
; RUN: %{run}
; REDEFINE: %{way} = convergent
; RUN: %{run}
; REDEFINE: %{way} = large
; RUN: %{run}
target triple = "amdgcn-amd-amdhsa"

define void @chosen(ptr addrspace(5) byval(i64) align 8 %copy) {
  ret void
}

define void @other(ptr addrspace(5) byval(i64)
  ;none:align 8
  ;convergent:align 8
  ;large:align 8
  ;aligned:align 16
  %copy)
  ;convergent:convergent
{
  ;large:%frame = alloca [100000 x i8], addrspace(5)
  ret void
}

define void @caller(i1 %c, ptr addrspace(5) %value) {
  %target = select i1 %c, ptr @chosen, ptr @other
  call void %target(ptr addrspace(5) byval(i64) align 8 %value)
  ret void
}

; No parameter can follow this one's last.
define internal void @with_inalloca(ptr %target, ptr inalloca(i32) %last) {
  call void %target()
  ret void
}

declare void @first()
declare void @second()

define void @passes_a_choice(i1 %c, ptr %slot) {
  %choice = select i1 %c, ptr @first, ptr @second
  call void @with_inalloca(ptr %choice, ptr inalloca(i32) %slot)
  ret void
}
