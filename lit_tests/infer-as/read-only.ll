; RUN: %opt -passes=ferrule-infer-as -S %s -o %t.ll
; RUN: FileCheck %s --implicit-check-not='!invariant.load' < %t.ll
; RUN: llc -mcpu=sm_80 < %t.ll | FileCheck %s --check-prefix=PTX
; RUN: %opt -passes=ferrule-infer-as -S < %t.ll | FileCheck %s --implicit-check-not='!invariant.load'
; RUN: %opt -passes='ferrule-infer-as<budget=0>' -S %s | FileCheck %s --check-prefix=NO-COPY
; RUN: %opt -passes='lto-pre-link<O1>' -S %s | FileCheck %s --check-prefix=BEFORE-LINK
; BEFORE-LINK-NOT: !invariant.load
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: define internal i32 @walk(
; CHECK: %first = load i32, ptr addrspace(1) {{.*}} !invariant.load
; PTX-LABEL: .func {{.*}} walk(
; PTX: ld.global.nc
define internal i32 @walk(ptr %p, ptr %q, i32 %n) noinline {
entry:
  br label %loop
loop:
  %at = phi ptr [ %p, %entry ], [ %next, %loop ]
  %first = load i32, ptr %at
  %next = getelementptr i32, ptr %at, i64 1
  %again = icmp eq i32 %first, %n
  br i1 %again, label %loop, label %more
more:
  %stop = icmp eq i32 %first, 0
  br i1 %stop, label %done, label %deeper
deeper:
  %either = select i1 %again, ptr %next, ptr poison
  %rounded = call ptr @llvm.ptrmask.p0.i64(ptr %either, i64 -4)
  %rest = call i32 @walk(ptr %q, ptr %rounded, i32 %n)
  ret i32 %rest
done:
  ret i32 %first
}

; CHECK-LABEL: define internal void @kinds(
; CHECK: %byte = {{.*}} !invariant.load
; CHECK: %halves = {{.*}} !invariant.load
; CHECK: %pointer = {{.*}} !invariant.load
define internal void @kinds(ptr %p, ptr %out) noinline {
  %byte = load i8, ptr %p
  %halves = load <8 x half>, ptr %p
  %pointer = load ptr, ptr %p
  %bit = load i1, ptr %p
  %wide = load i128, ptr %p
  %pair = load { i32, i1 }, ptr %p
  %volatile = load volatile i32, ptr %p
  %atomic = load atomic i32, ptr %p monotonic, align 4
  %behind = load i32, ptr addrspace(1) @variable
  store <8 x half> %halves, ptr %out
  ret void
}
@variable = addrspace(1) global i32 0

; CHECK-LABEL: define internal i32 @one_of_two(
define internal i32 @one_of_two(ptr %p, ptr %q, i1 %c) noinline {
  %either = select i1 %c, ptr %p, ptr %q
  %v = load i32, ptr %either
  ret i32 %v
}

; CHECK-LABEL: define internal i32 @may_alias(
define internal i32 @may_alias(ptr %p) noinline {
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: define internal i32 @may_be_written(
define internal i32 @may_be_written(ptr %p) noinline {
  %v = load i32, ptr %p
  ret i32 %v
}

; These attributes hold only while the helper runs.
; CHECK-LABEL: define internal i32 @below_helper(
define internal i32 @below_helper(ptr addrspace(1) %p) noinline {
  %v = load i32, ptr addrspace(1) %p
  ret i32 %v
}

define i32 @helper(ptr addrspace(1) noalias readonly %p) noinline {
  %v = call i32 @below_helper(ptr addrspace(1) %p)
  ret i32 %v
}

; CHECK-LABEL: define internal i32 @by_integer(
define internal i32 @by_integer(ptr addrspace(1) %p, i64 %distance) noinline {
  %address = ptrtoint ptr addrspace(1) %p to i64
  %other = add i64 %address, %distance
  %q = inttoptr i64 %other to ptr addrspace(1)
  %v = load i32, ptr addrspace(1) %q
  ret i32 %v
}

; CHECK-LABEL: define internal i32 @leaf(
; NO-COPY-LABEL: define internal i32 @leaf(
; NO-COPY-NOT: !invariant.load
define internal i32 @leaf(ptr %p) noinline {
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: define internal i32 @both_kinds(
; CHECK-NEXT: call i32 @leaf.as.4(
define internal i32 @both_kinds(ptr %p) noinline {
  %v = call i32 @leaf(ptr %p)
  ret i32 %v
}

; CHECK-LABEL: define ptx_kernel void @kernel(
; CHECK: %read = call i32 @both_kinds(
; CHECK: %written = call i32 @both_kinds.as.x(
define ptx_kernel void @kernel(ptr noalias readonly %a, ptr noalias readonly %b, ptr readonly %aliased, ptr noalias %out, i1 %c, i64 %n) {
  %walked = call i32 @walk(ptr %a, ptr %b, i32 5)
  store volatile i32 %walked, ptr %out
  call void @kinds(ptr %a, ptr %out)
  call i32 @one_of_two(ptr %a, ptr %out, i1 %c)
  call i32 @may_alias(ptr %aliased)
  call i32 @may_be_written(ptr %out)
  %global = addrspacecast ptr %a to ptr addrspace(1)
  call i32 @by_integer(ptr addrspace(1) %global, i64 %n)
  %read = call i32 @both_kinds(ptr %a)
  %written = call i32 @both_kinds(ptr %out)
  ret void
}

; CHECK-LABEL: define internal i32 @leaf.as.4(
; CHECK-NEXT: load i32, {{.*}} !invariant.load
; CHECK-LABEL: define internal i32 @both_kinds.as.x(
; CHECK-NEXT: call i32 @leaf(
