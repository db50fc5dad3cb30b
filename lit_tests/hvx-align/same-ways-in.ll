; Loops that are hard to spell in C: with several ways in or back, and with poison.
; RUN: opt -S %s -o %t.ll
; RUN: %opt -passes=ferrule-hvx-align -S %s -o %t.after.ll
; RUN: %{calls}
target triple = "hexagon"

; The pointer's start depends on the way in, and only one of the two is known to be aligned.
; CALL: two_starts(0, 4099, 1, 12) runs aligned
; CALL: two_starts(0, 4099, 0, 12) runs streams
; CALL: two_starts(0, 4099, 0, 13) runs streams, original
define void @two_starts(ptr align 128 %p, ptr %q, i1 %first, i32 %trips, <128 x i8> %x) #0 {
entry:
  br i1 %first, label %loop, label %other
other:
  br label %loop
loop:
  %d = phi ptr [ %p, %entry ], [ %q, %other ], [ %on, %loop ]
  %i = phi i32 [ 0, %entry ], [ 0, %other ], [ %next, %loop ]
  store <128 x i8> %x, ptr %d, align 1
  %on = getelementptr i8, ptr %d, i32 128
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %trips
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; Each way back has its own step.
; CALL: two_steps(0, 4) runs original
define void @two_steps(ptr %p, i32 %trips, <128 x i8> %x) #0 {
entry:
  br label %loop
loop:
  %d = phi ptr [ %p, %entry ], [ %far, %loop ], [ %near, %test ]
  %i = phi i32 [ 0, %entry ], [ %next, %loop ], [ %next, %test ]
  store <128 x i8> %x, ptr %d, align 1
  %far = getelementptr i8, ptr %d, i32 128
  %near = getelementptr i8, ptr %d, i32 5
  %next = add i32 %i, 1
  %is_first = icmp eq i32 %i, 0
  br i1 %is_first, label %loop, label %test
test:
  %done = icmp eq i32 %next, %trips
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The address of an access that never runs may be poison, which no test may branch on.
; CALL: never_runs(1, poison, 0, 2) runs original
; CALL: never_runs(0, 4096, 1, 2) runs aligned
define void @never_runs(ptr %d, ptr %a, i1 %wanted, i32 %trips, <128 x i8> %x) #0 {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %wanted, label %read, label %latch
read:
  %from = getelementptr [256 x i8], ptr %a, i32 %i
  %y = load <128 x i8>, ptr %from, align 1
  br label %latch
latch:
  %z = phi <128 x i8> [ %x, %loop ], [ %y, %read ]
  %to = getelementptr [256 x i8], ptr %d, i32 %i
  store <128 x i8> %z, ptr %to, align 1
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %trips
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; An `or` of bits that do not meet is a sum.
; CALL: disjoint(3, 12) runs streams
; CALL: disjoint(-5, 12) runs aligned
define void @disjoint(ptr %d, i32 %trips, <128 x i8> %x) #0 {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %row = shl i32 %i, 7
  %at = or disjoint i32 %row, 5
  %to = getelementptr i8, ptr %d, i32 %at
  store <128 x i8> %x, ptr %to, align 1
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %trips
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The starts are known only in each row, so no test of them can go before the nest.
; CALL: two_starts_in_a_nest(0, 4099, 12) runs aligned, streams
define void @two_starts_in_a_nest(ptr %p, ptr %q, i32 %trips, <128 x i8> %x) #0 {
entry:
  br label %outer
outer:
  %first = phi i1 [ true, %entry ], [ false, %latch ]
  br i1 %first, label %loop, label %other
other:
  br label %loop
loop:
  %d = phi ptr [ %p, %outer ], [ %q, %other ], [ %on, %loop ]
  %i = phi i32 [ 0, %outer ], [ 0, %other ], [ %next, %loop ]
  store <128 x i8> %x, ptr %d, align 1
  %on = getelementptr i8, ptr %d, i32 128
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %trips
  br i1 %done, label %latch, label %loop
latch:
  br i1 %first, label %outer, label %exit
exit:
  ret void
}

; The first iteration does not come to the exit test. The loop can be aligned, but has no streams.
; CALL: two_ways_back(3, 16) runs original
; CALL: two_ways_back(0, 16) runs aligned
define void @two_ways_back(ptr %p, i32 %trips, <128 x i8> %x) #0 {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ], [ %next, %test ]
  %d = getelementptr [128 x i8], ptr %p, i32 %i
  store <128 x i8> %x, ptr %d, align 1
  %next = add i32 %i, 1
  %is_first = icmp eq i32 %i, 0
  br i1 %is_first, label %loop, label %test
test:
  %done = icmp eq i32 %next, %trips
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

attributes #0 = { "target-features"="+hvxv67,+hvx-length128b" }
