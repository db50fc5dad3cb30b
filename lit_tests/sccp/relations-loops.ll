; Relations hold round loops and across calls. Each function is followed by one that differs a little, and keeps its check.
; RUN: %opt -passes=ferrule-ipsccp -S %s | FileCheck %s --implicit-check-not='call void @fail'

declare void @fail() noreturn

; The loop ends at an equality, which it cannot step over.
; CHECK-LABEL: define void @counted(
define void @counted(i64 %count, i64 %n) {
entry:
  %fits = icmp ule i64 %count, %n
  %any = icmp ne i64 %count, 0
  %start = and i1 %fits, %any
  br i1 %start, label %loop, label %done
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %passed ]
  %ok = icmp ne i64 %i, %n
  br i1 %ok, label %passed, label %failed
failed:
  call void @fail()
  unreachable
passed:
  %next = add i64 %i, 1
  %go = icmp ne i64 %next, %count
  br i1 %go, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: define void @not_counted(
; CHECK: call void @fail()
define void @not_counted(i64 %count, i64 %n) {
entry:
  %fits = icmp ule i64 %count, %n
  %any = icmp ne i64 %count, 0
  %start = and i1 %fits, %any
  br i1 %start, label %loop, label %done
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %passed ]
  %ok = icmp ne i64 %i, %n
  br i1 %ok, label %passed, label %failed
failed:
  call void @fail()
  unreachable
passed:
  %next = add i64 %i, 2
  %go = icmp ne i64 %next, %count
  br i1 %go, label %loop, label %done
done:
  ret void
}

; Both are multiples of four.
; CHECK-LABEL: define void @strided(
define void @strided(i64 %n) {
entry:
  %whole = and i64 %n, -4
  %start = icmp ne i64 %whole, 0
  br i1 %start, label %loop, label %done
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %passed ]
  %last = or disjoint i64 %i, 3
  %ok = icmp ult i64 %last, %n
  br i1 %ok, label %passed, label %failed
failed:
  call void @fail()
  unreachable
passed:
  %next = add i64 %i, 4
  %go = icmp ne i64 %next, %whole
  br i1 %go, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: define void @not_strided(
; CHECK: call void @fail()
define void @not_strided(i64 %n) {
entry:
  %whole = and i64 %n, -2
  %start = icmp ne i64 %whole, 0
  br i1 %start, label %loop, label %done
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %passed ]
  %last = or disjoint i64 %i, 3
  %ok = icmp ult i64 %last, %n
  br i1 %ok, label %passed, label %failed
failed:
  call void @fail()
  unreachable
passed:
  %next = add i64 %i, 4
  %go = icmp ne i64 %next, %whole
  br i1 %go, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: define void @bisection(
define void @bisection(ptr %p, i64 %n) {
entry:
  %start = icmp sgt i64 %n, 0
  br i1 %start, label %loop, label %done
loop:
  %low = phi i64 [ 0, %entry ], [ %low2, %passed ]
  %high = phi i64 [ %n, %entry ], [ %high2, %passed ]
  %size = sub nuw i64 %high, %low
  %half = lshr i64 %size, 1
  %middle = add nuw i64 %low, %half
  %ok = icmp ult i64 %middle, %n
  br i1 %ok, label %passed, label %failed
failed:
  call void @fail()
  unreachable
passed:
  %right = load volatile i1, ptr %p
  %past = add nuw i64 %middle, 1
  %low2 = select i1 %right, i64 %past, i64 %low
  %high2 = select i1 %right, i64 %high, i64 %middle
  %go = icmp ult i64 %low2, %high2
  br i1 %go, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: define void @not_bisection(
; CHECK: call void @fail()
define void @not_bisection(ptr %p, i64 %n) {
entry:
  %start = icmp sgt i64 %n, 0
  br i1 %start, label %loop, label %done
loop:
  %low = phi i64 [ 0, %entry ], [ %low2, %passed ]
  %high = phi i64 [ %n, %entry ], [ %high2, %passed ]
  %size = sub nuw i64 %high, %low
  %half = lshr i64 %size, 1
  %middle = add nuw i64 %low, %half
  %ok = icmp ult i64 %middle, %n
  br i1 %ok, label %passed, label %failed
failed:
  call void @fail()
  unreachable
passed:
  %right = load volatile i1, ptr %p
  %past = add nuw i64 %middle, 1
  %low2 = select i1 %right, i64 %past, i64 %low
  %high2 = select i1 %right, i64 %high, i64 %middle
  %go = icmp ule i64 %low2, %high2
  br i1 %go, label %loop, label %done
done:
  ret void
}

; One counter goes up as far as the other goes down.
; CHECK-LABEL: define void @two_counters(
define void @two_counters(i64 %n) {
entry:
  %start = icmp ne i64 %n, 0
  br i1 %start, label %loop, label %done
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %left = phi i64 [ %n, %entry ], [ %less, %body ]
  %ok = icmp ule i64 %i, %n
  br i1 %ok, label %passed, label %failed
failed:
  call void @fail()
  unreachable
passed:
  %any = icmp ne i64 %left, 0
  br i1 %any, label %body, label %done
body:
  %next = add nuw i64 %i, 1
  %less = add i64 %left, -1
  %go = call i1 @more()
  br i1 %go, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: define void @not_two_counters(
; CHECK: call void @fail()
define void @not_two_counters(i64 %n) {
entry:
  %start = icmp ne i64 %n, 0
  br i1 %start, label %loop, label %done
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %left = phi i64 [ %n, %entry ], [ %less, %body ]
  %ok = icmp ule i64 %i, %n
  br i1 %ok, label %passed, label %failed
failed:
  call void @fail()
  unreachable
passed:
  %any = icmp ne i64 %left, 0
  br i1 %any, label %body, label %done
body:
  %next = add nuw i64 %i, 2
  %less = add i64 %left, -1
  %go = call i1 @more()
  br i1 %go, label %loop, label %done
done:
  ret void
}
declare i1 @more()

; A pointer goes over a slice, with a count beside it.
; CHECK-LABEL: define void @slice(
define void @slice(ptr align 4 %slice, i64 %n) {
entry:
  %end = getelementptr inbounds i32, ptr %slice, i64 %n
  %start = icmp sge i64 %n, 0
  br i1 %start, label %loop, label %done
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %passed ]
  %at = phi ptr [ %slice, %entry ], [ %further, %passed ]
  %go = icmp ne ptr %at, %end
  br i1 %go, label %body, label %done
body:
  %ok = icmp ult i64 %i, %n
  br i1 %ok, label %passed, label %failed
failed:
  call void @fail()
  unreachable
passed:
  %next = add nuw i64 %i, 1
  %further = getelementptr inbounds i8, ptr %at, i64 4
  br label %loop
done:
  ret void
}

; CHECK-LABEL: define void @not_slice(
; CHECK: call void @fail()
define void @not_slice(ptr align 4 %slice, i64 %n) {
entry:
  %end = getelementptr inbounds i32, ptr %slice, i64 %n
  %start = icmp sge i64 %n, 0
  br i1 %start, label %loop, label %done
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %passed ]
  %at = phi ptr [ %slice, %entry ], [ %further, %passed ]
  %go = icmp ne ptr %at, %end
  br i1 %go, label %body, label %done
body:
  %ok = icmp ult i64 %i, %n
  br i1 %ok, label %passed, label %failed
failed:
  call void @fail()
  unreachable
passed:
  %next = add nuw i64 %i, 1
  %further = getelementptr inbounds i8, ptr %at, i64 2
  br label %loop
done:
  ret void
}

; The end may have wrapped.
; CHECK-LABEL: define void @wrapping_slice(
; CHECK: call void @fail()
define void @wrapping_slice(ptr align 4 %slice, i64 %n) {
entry:
  %end = getelementptr i32, ptr %slice, i64 %n
  %start = icmp sge i64 %n, 0
  br i1 %start, label %loop, label %done
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %passed ]
  %at = phi ptr [ %slice, %entry ], [ %further, %passed ]
  %go = icmp ne ptr %at, %end
  br i1 %go, label %body, label %done
body:
  %ok = icmp ult i64 %i, %n
  br i1 %ok, label %passed, label %failed
failed:
  call void @fail()
  unreachable
passed:
  %next = add nuw i64 %i, 1
  %further = getelementptr inbounds i8, ptr %at, i64 4
  br label %loop
done:
  ret void
}

; CHECK-LABEL: define void @slice_in_other_space(
; CHECK: call void @fail()
define void @slice_in_other_space(ptr addrspace(7) align 4 %slice, i64 %n) {
entry:
  %end = getelementptr inbounds i32, ptr addrspace(7) %slice, i64 %n
  %start = icmp sge i64 %n, 0
  br i1 %start, label %loop, label %done
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %passed ]
  %at = phi ptr addrspace(7) [ %slice, %entry ], [ %further, %passed ]
  %go = icmp ne ptr addrspace(7) %at, %end
  br i1 %go, label %body, label %done
body:
  %ok = icmp ult i64 %i, %n
  br i1 %ok, label %passed, label %failed
failed:
  call void @fail()
  unreachable
passed:
  %next = add nuw i64 %i, 1
  %further = getelementptr inbounds i8, ptr addrspace(7) %at, i64 4
  br label %loop
done:
  ret void
}

; What is assumed on the way back does not hold on the way in.
; CHECK-LABEL: define void @unguarded(
; CHECK: call void @fail()
define void @unguarded(i64 %first, i64 %n) {
entry:
  %start = call i1 @more()
  br i1 %start, label %loop, label %done
loop:
  %i = phi i64 [ %first, %entry ], [ %next, %passed ]
  %ok = icmp ule i64 %i, %n
  br i1 %ok, label %passed, label %failed
failed:
  call void @fail()
  unreachable
passed:
  %next = lshr i64 %i, 1
  %go = call i1 @more()
  br i1 %go, label %loop, label %done
done:
  ret void
}

; A test of one trip's value says nothing of the trip before.
; CHECK-LABEL: define void @later_test(
; CHECK: call void @fail()
define void @later_test(i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %before = phi i64 [ 0, %entry ], [ %i, %loop ]
  %next = call i64 @any()
  %go = call i1 @more()
  br i1 %go, label %loop, label %done
done:
  %inside = icmp ule i64 %i, %n
  br i1 %inside, label %then, label %outthen
outthen:
  ret void
then:
  %ok = icmp ule i64 %before, %n
  br i1 %ok, label %passed, label %failed
failed:
  call void @fail()
  unreachable
passed:
  ret void
}
declare i64 @any()

; Every call keeps the arguments in order.
; CHECK-LABEL: define internal void @callee(
define internal void @callee(i64 %i, i64 %n) {
entry:
  %ok = icmp ult i64 %i, %n
  br i1 %ok, label %passed, label %failed
failed:
  call void @fail()
  unreachable
passed:
  ret void
}

; One call does not.
; CHECK-LABEL: define internal void @not_callee(
; CHECK: call void @fail()
define internal void @not_callee(i64 %i, i64 %n) {
entry:
  %ok = icmp ult i64 %i, %n
  br i1 %ok, label %passed, label %failed
failed:
  call void @fail()
  unreachable
passed:
  ret void
}

; Other modules may call it.
; CHECK-LABEL: define void @external_callee(
; CHECK: call void @fail()
define void @external_callee(i64 %i, i64 %n) {
entry:
  %ok = icmp ult i64 %i, %n
  br i1 %ok, label %passed, label %failed
failed:
  call void @fail()
  unreachable
passed:
  ret void
}

; It gets the addresses of copies.
; CHECK-LABEL: define internal void @copying_callee(
; CHECK: call void @fail()
define internal void @copying_callee(ptr byval(i8) %a, ptr byval(i8) %b) {
entry:
  %ok = icmp ult ptr %a, %b
  br i1 %ok, label %passed, label %failed
failed:
  call void @fail()
  unreachable
passed:
  ret void
}

define void @caller(i64 %a, i64 %b, ptr %p) {
entry:
  %q = getelementptr inbounds i8, ptr %p, i64 1
  call void @copying_callee(ptr byval(i8) %p, ptr byval(i8) %q)
  %less = icmp ult i64 %a, %b
  br i1 %less, label %then, label %else
then:
  %half = lshr i64 %a, 1
  call void @callee(i64 %a, i64 %b)
  call void @callee(i64 %half, i64 %b)
  call void @not_callee(i64 %a, i64 %b)
  call void @external_callee(i64 %a, i64 %b)
  ret void
else:
  call void @not_callee(i64 %b, i64 %a)
  ret void
}

; With %x at 255, %b is poison in the first round, which then says nothing of %a.
; CHECK-LABEL: define void @poison_in_first_round(
; CHECK: call void @fail()
define void @poison_in_first_round(i8 %x) {
entry:
  %above = add nuw i8 %x, 1
  br label %loop
loop:
  %a = phi i8 [ %x, %entry ], [ %a, %next ]
  %b = phi i8 [ %above, %entry ], [ -1, %next ]
  %later = phi i1 [ false, %entry ], [ true, %next ]
  br i1 %later, label %check, label %next
check:
  %ok = icmp ult i8 %a, %b
  br i1 %ok, label %passed, label %failed
failed:
  call void @fail()
  unreachable
passed:
  br label %next
next:
  br label %loop
}

; The counters make equally many steps, but one may wrap.
; CHECK-LABEL: define void @counter_wraps(
; CHECK: call void @fail()
define void @counter_wraps(i64 %start, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i2, %passed ]
  %j = phi i64 [ %start, %entry ], [ %j2, %passed ]
  %more = icmp ult i64 %i, %n
  br i1 %more, label %then, label %outthen
outthen:
  ret void
then:
  %ok = icmp uge i64 %j, %start
  br i1 %ok, label %passed, label %failed
failed:
  call void @fail()
  unreachable
passed:
  %i2 = add nuw i64 %i, 1
  %j2 = add i64 %j, 1
  br label %loop
}
