; Versions are made as far as the budget goes: for the deepest loop first, and there the streams first.
; DEFINE: %{remarks} = %opt -mtriple=hexagon -mattr=+hvxv67,+hvx-length128b -pass-remarks=ferrule \
; DEFINE:   -pass-remarks-missed=ferrule -disable-output %s
; DEFINE: %{check} = grep version | FileCheck %s -implicit-check-not=remark -check-prefix
; RUN: %{remarks} -passes='ferrule-hvx-align<budget=36>' 2>&1 | %{check}=ALL
; RUN: %{remarks} -passes='ferrule-hvx-align<budget=35>' 2>&1 | %{check}=DEEP
; RUN: %{remarks} -passes='ferrule-hvx-align<budget=24>' 2>&1 | %{check}=STREAMS
; RUN: %{remarks} -passes='ferrule-hvx-align<budget=6>' 2>&1 | %{check}=ALIGNED

; Each loop has 6 instructions. The first can only be aligned; the second's streams are unrolled 4 times.
; ALL: remark: {{.*}} versioned the loop: aligned accesses
; ALL: remark: {{.*}} aligned accesses {{.*}} streams
; DEEP: remark: {{.*}} gets no version: its 6 instructions exceed what is left of the function's 'budget'
; DEEP: remark: {{.*}} aligned accesses {{.*}} streams
; STREAMS: remark: {{.*}} gets no version: its 6 instructions
; STREAMS: remark: {{.*}} iterations; streams
; STREAMS: remark: {{.*}} gets no further version: its 6 instructions
; ALIGNED: remark: {{.*}} gets no version: its 6 instructions
; ALIGNED: remark: {{.*}} versioned the loop: aligned accesses {{[^;]*$}}
; ALIGNED: remark: {{.*}} gets no further version: its 24 instructions
define void @two_loops(ptr %p, ptr %q, i32 %n, i1 %again, <128 x i8> %x) {
entry:
  br label %shallow
shallow:
  %i = phi i32 [ 0, %entry ], [ %i.next, %shallow ]
  %sparse = getelementptr [256 x i8], ptr %p, i32 %i
  store <128 x i8> %x, ptr %sparse, align 1
  %i.next = add i32 %i, 1
  %i.done = icmp eq i32 %i.next, %n
  br i1 %i.done, label %outer, label %shallow
outer:
  br label %deep
deep:
  %j = phi i32 [ 0, %outer ], [ %j.next, %deep ]
  %dense = getelementptr [128 x i8], ptr %q, i32 %j
  store <128 x i8> %x, ptr %dense, align 1
  %j.next = add i32 %j, 1
  %j.done = icmp eq i32 %j.next, %n
  br i1 %j.done, label %latch, label %deep
latch:
  br i1 %again, label %outer, label %exit
exit:
  ret void
}
