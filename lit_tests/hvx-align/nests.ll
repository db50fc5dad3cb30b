; In a nest, a test is computed before the outermost loop that does not change it. The inner loop's starts are hidden
; from strength reduction, which would give the outer loop a counter for each.
; RUN: %opt -mtriple=hexagon -mattr=+hvxv67,+hvx-length128b -passes=ferrule-hvx-align -S %s | FileCheck %s

; CHECK-LABEL: @one_pitch(
; CHECK-DAG: icmp ult i32 {{[0-9]+}}, %{{.*}}
; CHECK-DAG: = or i32
; CHECK-DAG: = sub i32
; CHECK: {{^}}outer:
; CHECK-NOT: {{phi i32 \[ 0, .*\], \[ %[0-9]+,| = or i32}}
; CHECK: call ptr @llvm.strip.invariant.group.p0(ptr %to.row)
define void @one_pitch(ptr %d, ptr %a, i32 %pitch, i32 %rows, i32 %n) {
entry:
  br label %outer
outer:
  %row = phi i32 [ 0, %entry ], [ %row.next, %latch ]
  %start = mul i32 %row, %pitch
  %to.row = getelementptr i8, ptr %d, i32 %start
  %from.row = getelementptr i8, ptr %a, i32 %start
  br label %inner
inner:
  %i = phi i32 [ 0, %outer ], [ %next, %inner ]
  %from = getelementptr [128 x i8], ptr %from.row, i32 %i
  %to = getelementptr [128 x i8], ptr %to.row, i32 %i
  %x = load <128 x i8>, ptr %from, align 1
  store <128 x i8> %x, ptr %to, align 1
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %latch, label %inner
latch:
  %row.next = add i32 %row, 1
  %rows.done = icmp eq i32 %row.next, %rows
  br i1 %rows.done, label %exit, label %outer
exit:
  ret void
}

; An integer is hidden too, but only from the new loop, and only if the outer loop steps it.
; CHECK-LABEL: @integer_start(
; CHECK: [[START:%.*]] = freeze i32 %start
; CHECK: {{^}}inner:
; CHECK-NEXT: phi i32 {{.*}}[ %start,
; CHECK: {{^}}inner.copy:
; CHECK-NEXT: phi i32 {{.*}}[ [[START]],
; CHECK-NEXT: getelementptr i8, ptr %d,
define void @integer_start(ptr %d, i32 %pitch, i32 %rows, i32 %end, <128 x i8> %x) {
entry:
  br label %outer
outer:
  %row = phi i32 [ 0, %entry ], [ %row.next, %latch ]
  %start = mul i32 %row, %pitch
  br label %inner
inner:
  %at = phi i32 [ %start, %outer ], [ %next, %inner ]
  %to = getelementptr i8, ptr %d, i32 %at
  store <128 x i8> %x, ptr %to, align 1
  %next = add i32 %at, 256
  %more = icmp ult i32 %next, %end
  br i1 %more, label %inner, label %latch
latch:
  %row.next = add i32 %row, 1
  %rows.done = icmp eq i32 %row.next, %rows
  br i1 %rows.done, label %exit, label %outer
exit:
  ret void
}
