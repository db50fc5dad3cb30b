; With four registers a thread, a function may hold two words of its objects at once.
; RUN: %opt -passes='ferrule-sroa<no-inline>' -S %s -o %t && FileCheck %s < %t
; RUN: %same %s %t
target triple = "nvptx64-nvidia-cuda"
@sink = global i32 0

define void @limited() "nvvm.maxnreg"="4" {
  ret void
}

; The two busiest of three fields leave memory, and later rounds take no more.
; CHECK-LABEL: define i32 @busiest(
; CHECK: store i32 77
; CHECK-NOT: store i32 7{{[89]}}
; CHECK: ret i32 234
define i32 @busiest(i32 %x) {
  %a = alloca [5 x i32]
  %f = getelementptr i8, ptr %a, i32 8
  %g = getelementptr i8, ptr %a, i32 12
  %h = getelementptr i8, ptr %a, i32 16
  store i32 77, ptr %f
  store i32 78, ptr %g
  store i32 78, ptr %g
  store i32 79, ptr %h
  store i32 79, ptr %h
  %i = and i32 %x, 1
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  store volatile i32 2, ptr %p
  %v = load i32, ptr %f
  %w = load i32, ptr %g
  %n = load i32, ptr %h
  %v1 = add i32 %w, %n
  %r = add i32 %v, %v1
  ret i32 %r
}

; An object that LLVM's SROA takes whole uses up the room.
; CHECK-LABEL: define i32 @crowded(
; CHECK: store i32 77
define i32 @crowded(i32 %x) {
  %a = alloca [3 x i32]
  %b = alloca i64
  store i64 5, ptr %b
  %f = getelementptr i8, ptr %a, i32 8
  store i32 77, ptr %f
  %i = and i32 %x, 1
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  store volatile i32 2, ptr %p
  %r = load i32, ptr %f
  %n = load i64, ptr %b
  ret i32 %r
}

; It does not if it is done with by then.
; CHECK-LABEL: define i32 @in_turn(
; CHECK-NOT: store i32 77
; CHECK: ret i32 77
define i32 @in_turn(i32 %x) {
  %a = alloca [3 x i32]
  %b = alloca i64
  store i64 5, ptr %b
  %n = load i64, ptr %b
  %f = getelementptr i8, ptr %a, i32 8
  store i32 77, ptr %f
  %i = and i32 %x, 1
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  store volatile i32 2, ptr %p
  %r = load i32, ptr %f
  ret i32 %r
}

; What one split object takes is not there for the next.
; CHECK-LABEL: define i32 @two_split(
; CHECK-NOT: store i64 78
; CHECK: store i32 77
define i32 @two_split(i32 %x) {
  %a = alloca [4 x i32]
  %b = alloca [3 x i32]
  %f = getelementptr i8, ptr %a, i32 8
  %g = getelementptr i8, ptr %b, i32 8
  store i64 78, ptr %f
  store i32 77, ptr %g
  %i = and i32 %x, 1
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  %q = getelementptr inbounds i32, ptr %b, i32 %i
  store volatile i32 2, ptr %p
  store volatile i32 2, ptr %q
  %n = load i64, ptr %f
  %r = load i32, ptr %g
  ret i32 %r
}

; A parameter's busiest words go first, and leave no room for the function's own object.
; CHECK-LABEL: @three.sroa(ptr %p, i32 %x, i32 %{{[0-9]+}}, i32 %{{[0-9]+}})
; CHECK: store i32 77
; CHECK: load i32, ptr %p
define internal i32 @three(ptr %p, i32 %x) {
  %a = alloca [3 x i32]
  %f = getelementptr i8, ptr %a, i32 8
  store i32 77, ptr %f
  %i = and i32 %x, 1
  %e = getelementptr inbounds i32, ptr %a, i32 %i
  store volatile i32 2, ptr %e
  %q = getelementptr i8, ptr %p, i32 4
  %s = getelementptr i8, ptr %p, i32 8
  %v = load i32, ptr %p
  %v1 = load i32, ptr %q
  %v2 = load i32, ptr %q
  %v3 = load i32, ptr %s
  %v4 = load i32, ptr %s
  %w = add i32 %v1, %v3
  store i32 %w, ptr @sink
  %n = load i32, ptr %f
  %r = add i32 %v, %n
  ret i32 %r
}
define i32 @parameters(i32 %x) {
  %a = alloca [3 x i32]
  call void @llvm.memset(ptr %a, i8 1, i32 12, i1 false)
  %r = call i32 @three(ptr %a, i32 %x)
  ret i32 %r
}
