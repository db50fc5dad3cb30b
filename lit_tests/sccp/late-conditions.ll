; A condition also bounds what was computed before it, and the arms of a select.
; RUN: %opt -passes='print<ferrule-values>' -disable-output %s 2>&1 | FileCheck %s

; CHECK-LABEL: function @computed_before
; CHECK: block %then
; CHECK: at %inside, %twice is in [0, 126]
; CHECK: block %else
; CHECK-NEXT: %outside is unknown
define void @computed_before(i32 %a, i32 %b) {
  %most = call i32 @llvm.smax(i32 %a, i32 %b)
  %twice = shl i32 %most, 1
  %both = or i32 %a, %b
  %small = icmp ult i32 %both, 64
  br i1 %small, label %then, label %else
then:
  %inside = add i32 %twice, 1
  ret void
else:
  %outside = add i32 %twice, %a
  ret void
}

; A phi is not computed from the values that its operands have now.
; CHECK-LABEL: function @phi
; CHECK: block %then
; CHECK-NEXT: %use is unknown
define void @phi(ptr %p, i32 %first) {
entry:
  br label %loop
loop:
  %old = phi i32 [ %first, %entry ], [ %new, %loop ]
  %new = load volatile i32, ptr %p
  %small = icmp ult i32 %new, 8
  br i1 %small, label %then, label %loop
then:
  %use = add i32 %old, 1
  ret void
}

; Each part of a sum is at most the sum, unless that wraps.
; CHECK-LABEL: function @sums
; CHECK: at %use, %b is in [0, 9]
; CHECK-NOT: %d is in
define void @sums(i8 %a, i8 %b, i8 %c, i8 %d) {
  %exact = add nuw i8 %a, %b
  %first = icmp ult i8 %exact, 10
  call void @llvm.assume(i1 %first)
  %wrapping = add i8 %c, %d
  %second = icmp ult i8 %wrapping, 10
  call void @llvm.assume(i1 %second)
  %use = xor i8 %b, %d
  ret void
}

; The arm may be computed from what is tested. Poison makes the whole select poison, but undef may differ in the arm.
; CHECK-LABEL: function @arms
; CHECK: %next is in [0, 99]
; CHECK: %flagged is in [0, 9]
; CHECK: %undefined is unknown
; CHECK: %after is unknown
define void @arms(i32 noundef %x, i32 %maybe.undef) {
  %at = urem i32 %x, 100
  %last = icmp eq i32 %at, 99
  %more = add i32 %at, 1
  %next = select i1 %last, i32 0, i32 %more
  %maybe.poison = mul nsw i32 %x, %x
  %small = icmp ult i32 %maybe.poison, 10
  %flagged = select i1 %small, i32 %maybe.poison, i32 0
  %tiny = icmp ult i32 %maybe.undef, 10
  %undefined = select i1 %tiny, i32 %maybe.undef, i32 0
  %after = xor i32 %maybe.poison, 1
  ret void
}

; Frozen poison may be any number, so only a value that cannot be poison keeps its range. A cycle adds none.
; CHECK-LABEL: function @frozen
; CHECK: %plain is in [0, 7]
; CHECK: %of.flag is unknown
; CHECK: %of.shift is unknown
; CHECK: %of.call is unknown
define void @frozen(i32 noundef %x, i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %x, %entry ], [ %low, %loop ]
  %sum = add i32 %i, %x
  %low = and i32 %sum, 7
  %plain = freeze i32 %low
  %flag = add nsw i32 %x, %x
  %flag.low = and i32 %flag, 7
  %of.flag = freeze i32 %flag.low
  %shift = lshr i32 7, %x
  %of.shift = freeze i32 %shift
  %least = call i32 @llvm.umin(i32 range(i32 0, 10) %x, i32 20)
  %of.call = freeze i32 %least
  br i1 %c, label %loop, label %done
done:
  ret void
}

; The result of a `musttail` call must stay in its return.
; RUN: %opt -passes=ferrule-ipsccp -S %s | grep 'ret i32 %returned'
define i32 @must_tail(i32 %x, i32 %y) {
  %large = icmp ugt i32 %x, 10
  br i1 %large, label %then, label %else
then:
  %returned = musttail call i32 @llvm.umin(i32 %x, i32 5)
  ret i32 %returned
else:
  ret i32 %y
}
