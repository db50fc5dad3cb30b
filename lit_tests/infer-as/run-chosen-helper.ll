; Every way to choose a function gives the same result with direct calls. Each integer argument is 1.
; RUN: %opt -passes=ferrule-infer-as -S %s -o %t.ll
; RUN: FileCheck %s --implicit-check-not='call i32 %' --implicit-check-not='freeze' < %t.ll
; RUN: %python %root/campaigns/gpu_machine.py %s > %t.want
; RUN: grep -c checksum %t.want | grep 6
; RUN: %python %root/campaigns/gpu_machine.py %t.ll | diff %t.want -
; RUN: %opt -passes=ferrule-infer-as -S < %t.ll | tail -n +2 > %t.again
; RUN: tail -n +2 %t.ll | diff - %t.again
; RUN: %opt -passes=ferrule-infer-as,globaldce %s | llc -mcpu=sm_80 | FileCheck %s --check-prefix=PTX
; PTX-NOT: callprototype
target triple = "nvptx64-nvidia-cuda"

%row = type { i32, ptr }
@steps = internal constant [4 x ptr] [ptr @add, ptr null, ptr @triple, ptr @flip]
@grid = internal constant [2 x [2 x ptr]] [[2 x ptr] [ptr @add, ptr @triple], [2 x ptr] [ptr @flip, ptr @add]]
@rows = internal addrspace(1) constant [2 x %row] [%row { i32 7, ptr @flip }, %row { i32 9, ptr @triple }]
@square.methods = internal constant [4 x ptr] [ptr null, ptr null, ptr @add, ptr @flip]
@circle.methods = internal constant [4 x ptr] [ptr null, ptr null, ptr @flip, ptr @triple]
@square = internal constant ptr getelementptr (i8, ptr @square.methods, i64 16)
@circle = internal constant ptr getelementptr (i8, ptr @circle.methods, i64 16)

define internal i32 @add(ptr %p) {
  %old = load i32, ptr %p
  %new = add i32 %old, 5
  store i32 %new, ptr %p
  ret i32 1
}

define internal i32 @triple(ptr %p) {
  %old = load i32, ptr %p
  %new = mul i32 %old, 3
  store i32 %new, ptr %p
  ret i32 2
}

define internal i32 @flip(ptr %p) {
  %old = load i32, ptr %p
  %new = xor i32 %old, 21845
  store i32 %new, ptr %p
  ret i32 3
}

; The result of one call chooses the next.
; CHECK-LABEL: @selects(
define ptx_kernel void @selects(ptr %out, i32 %one) {
  %yes = icmp eq i32 %one, 1
  %inner = select i1 %yes, ptr @triple, ptr null
  %first = select i1 %yes, ptr %inner, ptr @add
  %a = call i32 %first(ptr %out)
  %no = icmp ne i32 %a, 2
  %second = select i1 %no, ptr %first, ptr @flip
  %b = call i32 %second(ptr %out)
  %result = getelementptr i32, ptr %out, i32 1
  store i32 %b, ptr %result
  ret void
}

; CHECK-LABEL: @rotates(
; CHECK-NOT: phi ptr
define ptx_kernel void @rotates(ptr %out) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %a = phi ptr [ @add, %entry ], [ %b, %loop ]
  %b = phi ptr [ @triple, %entry ], [ %c, %loop ]
  %c = phi ptr [ @flip, %entry ], [ %a, %loop ]
  call i32 %a(ptr %out)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 5
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @tables(
; CHECK-NOT: load ptr
define ptx_kernel void @tables(ptr %out, i32 %one) {
  %back = sub i32 0, %one
  %step.at = getelementptr inbounds ptr, ptr getelementptr (i8, ptr @steps, i64 24), i32 %back
  %step = load ptr, ptr %step.at
  call i32 %step(ptr %out)
  %zero = sub i32 %one, 1
  %cell.at = getelementptr [2 x [2 x ptr]], ptr @grid, i32 0, i32 %one, i32 %zero
  %cell = load ptr, ptr %cell.at
  call i32 %cell(ptr %out)
  %field.at = getelementptr inbounds %row, ptr addrspacecast (ptr addrspace(1) @rows to ptr), i32 %one, i32 1
  %field = load ptr, ptr %field.at
  call i32 %field(ptr %out)
  ret void
}

; CHECK-LABEL: @second_method(
; CHECK-NOT: load ptr
define internal void @second_method(ptr %object, ptr %out) {
  %methods = load ptr, ptr %object
  %slot = getelementptr inbounds i8, ptr %methods, i64 8
  %method = load ptr, ptr %slot
  call i32 %method(ptr %out)
  ret void
}

; CHECK-LABEL: @objects(
define ptx_kernel void @objects(ptr %out) {
  call void @second_method(ptr @square, ptr %out)
  call void @second_method(ptr @circle, ptr %out)
  ret void
}

; CHECK-LABEL: @alternate(ptr %now, ptr %later, ptr %out, i32 %count, i32 %0, i32 %1)
define internal i32 @alternate(ptr noundef %now, ptr noundef %later, ptr %out, i32 %count) {
  %a = call i32 %now(ptr %out)
  %stop = icmp eq i32 %count, 0
  br i1 %stop, label %done, label %more
more:
  %less = sub i32 %count, 1
; CHECK: tail call i32 @alternate(ptr poison, ptr poison,
  %b = tail call i32 @alternate(ptr noundef %later, ptr noundef %now, ptr %out, i32 %less)
  ret i32 %b
done:
  ret i32 %a
}

; CHECK-LABEL: @parameters(
; CHECK-COUNT-2: call i32 @alternate(ptr poison, ptr poison,
define ptx_kernel void @parameters(ptr %out) {
  call i32 @alternate(ptr noundef @add, ptr noundef @triple, ptr %out, i32 2)
  %last = call i32 @alternate(ptr noundef @flip, ptr noundef @add, ptr %out, i32 3)
  %result = getelementptr i32, ptr %out, i32 1
  store i32 %last, ptr %result
  ret void
}

define internal void @if_any(ptr %step, ptr %out) {
  %is_null = icmp eq ptr %step, null
  br i1 %is_null, label %done, label %run
run:
  call i32 %step(ptr %out)
  br label %done
done:
  ret void
}

; The pointer is still needed.
; CHECK-LABEL: @optional(
; CHECK: call void @if_any(ptr null,
; CHECK: call void @if_any(ptr @flip,
define ptx_kernel void @optional(ptr %out) {
  call void @if_any(ptr null, ptr %out)
  call void @if_any(ptr @flip, ptr %out)
  call void @if_any(ptr @triple, ptr %out)
  ret void
}
