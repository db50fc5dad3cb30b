; A condition refines what it implies, on its own edge and nowhere else.
; RUN: %opt -passes=ferrule-sccp -S %s | FileCheck %s
declare void @use(i1)

; CHECK-LABEL: @mask(
; CHECK: @use(i1 true)
; CHECK: @use(i1 %t2)
define void @mask(i32 %x, i32 %y, ptr %p) {
  %m = and i32 %x, 4
  %c = icmp ne i32 %m, 0
  br i1 %c, label %inside, label %after
inside:
  %low1 = and i32 %x, 15
  %t1 = icmp ne i32 %low1, 0
  call void @use(i1 %t1)
  br label %after
after:
  %low2 = and i32 %x, 15
  %t2 = icmp ne i32 %low2, 0
  call void @use(i1 %t2)
  ret void
}

; CHECK-LABEL: @offset(
; CHECK: @use(i1 true)
; CHECK: @use(i1 %t2)
define void @offset(i32 %x, i32 %y, ptr %p) {
  %d = add i32 %x, -10
  %c = icmp ult i32 %d, 5
  br i1 %c, label %inside, label %after
inside:
  %t1 = icmp ugt i32 %x, 9
  call void @use(i1 %t1)
  br label %after
after:
  %t2 = icmp ugt i32 %x, 9
  call void @use(i1 %t2)
  ret void
}

; CHECK-LABEL: @both(
; CHECK: @use(i1 true)
; CHECK: @use(i1 %t2)
define void @both(i32 %x, i32 %y, ptr %p) {
  %a = icmp sgt i32 %x, 0
  %b = icmp slt i32 %x, 9
  %c = select i1 %a, i1 %b, i1 false
  br i1 %c, label %inside, label %after
inside:
  %t1 = icmp ult i32 %x, 20
  call void @use(i1 %t1)
  br label %after
after:
  %t2 = icmp ult i32 %x, 20
  call void @use(i1 %t2)
  ret void
}

; CHECK-LABEL: @remainder(
; CHECK: @use(i1 true)
; CHECK: @use(i1 %t2)
define void @remainder(i32 %x, i32 %y, ptr %p) {
  %r = urem i32 %x, 6
  %c = icmp eq i32 %r, 4
  br i1 %c, label %inside, label %after
inside:
  %third1 = urem i32 %x, 3
  %t1 = icmp eq i32 %third1, 1
  call void @use(i1 %t1)
  br label %after
after:
  %third2 = urem i32 %x, 3
  %t2 = icmp eq i32 %third2, 1
  call void @use(i1 %t2)
  ret void
}

; CHECK-LABEL: @order(
; CHECK: @use(i1 true)
; CHECK: @use(i1 %t2)
define void @order(i32 %x, i32 %y, ptr %p) {
  %c = icmp ult i32 %x, %y
  br i1 %c, label %inside, label %after
inside:
  %t1 = icmp ne i32 %x, %y
  call void @use(i1 %t1)
  br label %after
after:
  %t2 = icmp ne i32 %x, %y
  call void @use(i1 %t2)
  ret void
}

; CHECK-LABEL: @aligned(
; CHECK: @use(i1 true)
; CHECK: @use(i1 %t2)
define void @aligned(i32 %x, i32 %y, ptr %p) {
  %i = ptrtoint ptr %p to i64
  %m = and i64 %i, 15
  %c = icmp eq i64 %m, 0
  br i1 %c, label %inside, label %after
inside:
  %j1 = ptrtoint ptr %p to i8
  %t1 = icmp ne i8 %j1, 7
  call void @use(i1 %t1)
  br label %after
after:
  %j2 = ptrtoint ptr %p to i8
  %t2 = icmp ne i8 %j2, 7
  call void @use(i1 %t2)
  ret void
}

; CHECK-LABEL: @stated(
; CHECK-COUNT-3: @use(i1 true)
; CHECK: @use(i1 %before)
; CHECK-NEXT: load
; CHECK-NEXT: @use(i1 true)
define void @stated(i32 range(i32 0, 8) %x, i32 %y, ptr nonnull %p, ptr %q) {
  %a = icmp ult i32 %x, 8
  call void @use(i1 %a)
  %big = icmp sgt i32 %y, 5
  call void @llvm.assume(i1 %big)
  %b = icmp ne i32 %y, 0
  call void @use(i1 %b)
  %c = icmp ne ptr %p, null
  call void @use(i1 %c)
  %before = icmp ne ptr %q, null
  call void @use(i1 %before)
  load i8, ptr %q
  %after = icmp ne ptr %q, null
  call void @use(i1 %after)
  ret void
}

; Equal addresses need not reach the same object.
; CHECK-LABEL: @provenance(
; CHECK: store i8 1, ptr %p
@a = global [4 x i8] zeroinitializer
define void @provenance(ptr %p) {
  %same = icmp eq ptr %p, getelementptr (i8, ptr @a, i64 4)
  br i1 %same, label %write, label %exit
write:
  store i8 1, ptr %p
  br label %exit
exit:
  ret void
}
