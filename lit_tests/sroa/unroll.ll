; A short loop is unrolled if its counter is all that keeps an object in memory.
; RUN: %opt -passes=ferrule-sroa -S %s -o %t && FileCheck %s < %t
; RUN: %same %s %t
; RUN: %opt -passes='ferrule-sroa<no-unroll>' -S %s | FileCheck %s --check-prefix=OFF
; OFF-LABEL: @counted(
; OFF: phi
; OFF-LABEL: @computed(
target triple = "nvptx64-nvidia-cuda"
@sink = global [64 x i32] zeroinitializer
@kept = global ptr null

; The index is the counter.
; CHECK-LABEL: define i32 @counted(
; CHECK-NEXT: entry:
; CHECK-NEXT: ret i32 %x
define i32 @counted(i32 %x) {
entry:
  %a = alloca [2 x i32]
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  store i32 %x, ptr %p
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 2
  br i1 %done, label %exit, label %loop
exit:
  %r = load i32, ptr %a
  ret i32 %r
}

; It is computed from the counter and constants.
; CHECK-LABEL: define i32 @computed(
; CHECK-NEXT: entry:
; CHECK-NEXT: ret i32 3
define i32 @computed(i32 %x) {
entry:
  %a = alloca [4 x i32]
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %n = xor i32 %i, 3
  %p = getelementptr inbounds i32, ptr %a, i32 %n
  store i32 %i, ptr %p
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 4
  br i1 %done, label %exit, label %loop
exit:
  %r = load i32, ptr %a
  ret i32 %r
}

; The pointer itself steps.
; CHECK-LABEL: define i32 @stepped(
; CHECK-NEXT: entry:
; CHECK-NEXT: ret i32 %x
define i32 @stepped(i32 %x) {
entry:
  %a = alloca [4 x i32]
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %p = phi ptr [ %a, %entry ], [ %q, %loop ]
  store i32 %x, ptr %p
  %q = getelementptr i8, ptr %p, i32 4
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 4
  br i1 %done, label %exit, label %loop
exit:
  %r = load i32, ptr %a
  ret i32 %r
}

; The object is a caller's, and goes through a cast.
define internal void @fill(ptr %p, i32 %x) noinline {
entry:
  %s = addrspacecast ptr %p to ptr addrspace(5)
  %t = addrspacecast ptr addrspace(5) %s to ptr
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %t, i32 %i
  store i32 %x, ptr %q
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 4
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
; CHECK-LABEL: define i32 @in_callee(
; CHECK-NEXT: @fill.sroa(i32 %x)
define i32 @in_callee(i32 %x) {
  %a = alloca [4 x i32]
  call void @fill(ptr %a, i32 %x)
  %r = load i32, ptr %a
  ret i32 %r
}

; 26 trips of six instructions fit in 160.
; CHECK-LABEL: define i32 @longest(
; CHECK-NEXT: entry:
; CHECK-NEXT: ret i32 %x
define i32 @longest(i32 %x) {
entry:
  %a = alloca [26 x i32]
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  store i32 %x, ptr %p
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 26
  br i1 %done, label %exit, label %loop
exit:
  %r = load i32, ptr %a
  ret i32 %r
}

; 27 do not.
; CHECK-LABEL: define i32 @too_long(
; CHECK: phi
define i32 @too_long(i32 %x) {
entry:
  %a = alloca [27 x i32]
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  store i32 %x, ptr %p
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 27
  br i1 %done, label %exit, label %loop
exit:
  %r = load i32, ptr %a
  ret i32 %r
}

; The number of trips is not constant.
; CHECK-LABEL: define i32 @unknown_trips(
; CHECK: phi
define i32 @unknown_trips(i32 %x) {
entry:
  %a = alloca [4 x i32]
  %v = and i32 %x, 3
  %n = add i32 %v, 1
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  store i32 %x, ptr %p
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  %r = load i32, ptr %a
  ret i32 %r
}

; The index depends on an argument too.
; CHECK-LABEL: define i32 @other_index(
; CHECK: phi
define i32 @other_index(i32 %x) {
entry:
  %a = alloca [4 x i32]
  call void @llvm.memset(ptr %a, i8 1, i32 16, i1 false)
  %v = and i32 %x, 1
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %n = xor i32 %i, %v
  %p = getelementptr inbounds i32, ptr %a, i32 %n
  store i32 %i, ptr %p
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 4
  br i1 %done, label %exit, label %loop
exit:
  %r = load i32, ptr %a
  ret i32 %r
}

; It is loaded.
; CHECK-LABEL: define i32 @loaded_index(
; CHECK: phi
define i32 @loaded_index(i32 %x) {
entry:
  %a = alloca [4 x i32]
  call void @llvm.memset(ptr %a, i8 1, i32 16, i1 false)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %n = load i32, ptr @sink
  %p = getelementptr inbounds i32, ptr %a, i32 %n
  store i32 %i, ptr %p
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 4
  br i1 %done, label %exit, label %loop
exit:
  %r = load i32, ptr %a
  ret i32 %r
}

; It is a call's result.
; CHECK-LABEL: define i32 @called_index(
; CHECK: phi
define i32 @called_index(i32 %x) {
entry:
  %a = alloca [4 x i32]
  call void @llvm.memset(ptr %a, i8 1, i32 16, i1 false)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %n = call i32 @llvm.ctpop.i32(i32 %i)
  %p = getelementptr inbounds i32, ptr %a, i32 %n
  store i32 %i, ptr %p
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 4
  br i1 %done, label %exit, label %loop
exit:
  %r = load i32, ptr %a
  ret i32 %r
}

; It starts at an unknown value.
; CHECK-LABEL: define i32 @unknown_start(
; CHECK: phi
define i32 @unknown_start(i32 %x) {
entry:
  %a = alloca [8 x i32]
  call void @llvm.memset(ptr %a, i8 1, i32 32, i1 false)
  %v = and i32 %x, 1
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %n = phi i32 [ %v, %entry ], [ %w, %loop ]
  %w = add i32 %n, 1
  %p = getelementptr inbounds i32, ptr %a, i32 %n
  store i32 %i, ptr %p
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 4
  br i1 %done, label %exit, label %loop
exit:
  %r = load i32, ptr %a
  ret i32 %r
}

; It steps by an unknown value.
; CHECK-LABEL: define i32 @unknown_step(
; CHECK: phi
define i32 @unknown_step(i32 %x) {
entry:
  %a = alloca [8 x i32]
  call void @llvm.memset(ptr %a, i8 1, i32 32, i1 false)
  %v = and i32 %x, 1
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %n = phi i32 [ 0, %entry ], [ %w, %loop ]
  %w = add i32 %n, %v
  %p = getelementptr inbounds i32, ptr %a, i32 %n
  store i32 %i, ptr %p
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 4
  br i1 %done, label %exit, label %loop
exit:
  %r = load i32, ptr %a
  ret i32 %r
}

; Another index would keep the object in memory anyway.
; CHECK-LABEL: define i32 @indexed_later(
; CHECK: phi
define i32 @indexed_later(i32 %x) {
entry:
  %a = alloca [4 x i32]
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  store i32 %i, ptr %p
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 4
  br i1 %done, label %exit, label %loop
exit:
  %n = and i32 %x, 3
  %q = getelementptr inbounds i32, ptr %a, i32 %n
  %r = load i32, ptr %q
  ret i32 %r
}

; So would an escape.
; CHECK-LABEL: define i32 @escapes(
; CHECK: phi
define i32 @escapes(i32 %x) {
entry:
  %a = alloca [4 x i32]
  store ptr %a, ptr @kept
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  store i32 %x, ptr %p
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 4
  br i1 %done, label %exit, label %loop
exit:
  %r = load i32, ptr %a
  ret i32 %r
}

; So would a call of a declaration.
declare i64 @strlen(ptr)
; CHECK-LABEL: define i32 @declared(
; CHECK: phi
define i32 @declared(i32 %x) {
entry:
  %a = alloca [4 x i32]
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  store i32 %i, ptr %p
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 4
  br i1 %done, label %exit, label %loop
exit:
  %n = call i64 @strlen(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}

; The loop is over other memory.
; CHECK-LABEL: define i32 @global(
; CHECK: phi
define i32 @global(i32 %x) {
entry:
  %a = alloca i32
  store i32 %x, ptr %a
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr @sink, i32 %i
  store i32 %i, ptr %p
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 4
  br i1 %done, label %exit, label %loop
exit:
  %r = load i32, ptr %a
  ret i32 %r
}

; The program says not to.
; CHECK-LABEL: define i32 @marked(
; CHECK: phi
define i32 @marked(i32 %x) {
entry:
  %a = alloca [4 x i32]
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  store i32 %x, ptr %p
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 4
  br i1 %done, label %exit, label %loop, !llvm.loop !0
exit:
  %r = load i32, ptr %a
  ret i32 %r
}

; A label would be defined four times.
; CHECK-LABEL: define i32 @label(
; CHECK: phi
define i32 @label(i32 %x) {
entry:
  %a = alloca [4 x i32]
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void asm sideeffect "once:", ""()
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  store i32 %x, ptr %p
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 4
  br i1 %done, label %exit, label %loop
exit:
  %r = load i32, ptr %a
  ret i32 %r
}

; The pointer steps by an unknown amount.
; CHECK-LABEL: define i32 @unknown_stride(
; CHECK: phi
define i32 @unknown_stride(i32 %x) {
entry:
  %a = alloca [8 x i32]
  call void @llvm.memset(ptr %a, i8 1, i32 32, i1 false)
  %v = and i32 %x, 1
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %p = phi ptr [ %a, %entry ], [ %q, %loop ]
  store i32 %i, ptr %p
  %q = getelementptr inbounds i32, ptr %p, i32 %v
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 4
  br i1 %done, label %exit, label %loop
exit:
  %r = load i32, ptr %a
  ret i32 %r
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}
