; A short loop is unrolled before it becomes streams, unless size or the user says otherwise.
; RUN: %opt -mtriple=hexagon -mattr=+hvxv67,+hvx-length128b -passes=ferrule-hvx-align -S %s | FileCheck %s

; CHECK-LABEL: @fast(
; CHECK: loop:
; CHECK: %more = xor <128 x i8>
; CHECK: loop.copy:
; CHECK-COUNT-4: = xor <128 x i8>
; CHECK-NOT: = xor <128 x i8>
define <128 x i8> @fast(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi <128 x i8> [ zeroinitializer, %entry ], [ %more, %loop ]
  %q = getelementptr [128 x i8], ptr %p, i32 %i
  %a = load <128 x i8>, ptr %q, align 1
  %more = xor <128 x i8> %sum, %a
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret <128 x i8> %more
}

; Only the last iteration's block can reach past the stream, and only there is its mask not full.
; CHECK-LABEL: @small(
; CHECK: loop:
; CHECK: phi <128 x i8>
; CHECK: select i1 {{.*}}, i32 127
; CHECK: @llvm.masked.load
; CHECK: = xor <128 x i8>
; CHECK-NOT: = xor <128 x i8>
define <128 x i8> @small(ptr %p, i32 %n) optsize {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi <128 x i8> [ zeroinitializer, %entry ], [ %more, %loop ]
  %q = getelementptr [128 x i8], ptr %p, i32 %i
  %a = load <128 x i8>, ptr %q, align 1
  %more = xor <128 x i8> %sum, %a
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret <128 x i8> %more
}

; A copy would define the label again.
; CHECK-LABEL: @assembly(
; CHECK: here:
; CHECK-NOT: here:
define <128 x i8> @assembly(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void asm sideeffect "here:", ""() nounwind willreturn memory(inaccessiblemem: readwrite)
  %q = getelementptr [128 x i8], ptr %p, i32 %i
  %a = load <128 x i8>, ptr %q, align 1
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret <128 x i8> %a
}

; Threads with different trip counts would no longer meet at one call.
; CHECK-LABEL: @convergent(
; CHECK: call void @meet
; CHECK-NOT: call void @meet
define <128 x i8> @convergent(ptr %p, i32 %n) convergent {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @meet()
  %q = getelementptr [128 x i8], ptr %p, i32 %i
  %a = load <128 x i8>, ptr %q, align 1
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret <128 x i8> %a
}
declare void @meet() convergent nounwind willreturn memory(inaccessiblemem: readwrite)

; A loop has only one heart.
; CHECK-LABEL: @heart(
; CHECK: %inner = call token @llvm.experimental.convergence.loop
; CHECK-NOT: call token
define <128 x i8> @heart(ptr %p, i32 %n) convergent {
entry:
  %outer = call token @llvm.experimental.convergence.entry()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %inner = call token @llvm.experimental.convergence.loop() ["convergencectrl"(token %outer)]
  %q = getelementptr [128 x i8], ptr %p, i32 %i
  %a = load <128 x i8>, ptr %q, align 1
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret <128 x i8> %a
}

; Other intrinsics may be copied.
; CHECK-LABEL: @intrinsic(
; CHECK-COUNT-4: call i32 @llvm.ctpop
define <128 x i8> @intrinsic(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %ones = call i32 @llvm.ctpop(i32 %i)
  %few = icmp ult i32 %ones, 9
  call void @llvm.assume(i1 %few)
  %q = getelementptr [128 x i8], ptr %p, i32 %i
  %a = load <128 x i8>, ptr %q, align 1
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret <128 x i8> %a
}
