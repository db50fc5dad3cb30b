; Values go down chains of calls, as far as every link allows.
; RUN: %opt -passes='ferrule-sroa<no-inline>' -S %s -o %t && FileCheck %s < %t
; RUN: %same %s %t
target triple = "nvptx64-nvidia-cuda"

; Each link adds its offset and its own accesses.
; CHECK-LABEL: define internal { i32 } @leaf.sroa(i32 %{{[0-9]+}})
define internal void @leaf(ptr %p) {
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  ret void
}
; CHECK-LABEL: define internal { i32 } @middle.sroa(i32 %{{[0-9]+}}, i32 %{{[0-9]+}})
; CHECK-NEXT: @leaf.sroa(
define internal void @middle(ptr %p) {
  %q = getelementptr i8, ptr %p, i32 4
  call void @leaf(ptr %q)
  %v = load i32, ptr %q
  %w = load i32, ptr %p
  %r = mul i32 %v, %w
  store i32 %r, ptr %p
  ret void
}
; CHECK-LABEL: define internal { i32 } @top.sroa(i32 %{{[0-9]+}}, i32 %{{[0-9]+}})
; CHECK-NEXT: @middle.sroa(
define internal void @top(ptr %p) {
  %q = getelementptr i8, ptr %p, i32 4
  call void @middle(ptr %q)
  ret void
}
; CHECK-LABEL: define i32 @three_links(
; CHECK-NEXT: @top.sroa(i32 %x, i32 16843009)
define i32 @three_links(i32 %x) {
  %a = alloca [3 x i32]
  call void @llvm.memset(ptr %a, i8 1, i32 12, i1 false)
  %b = getelementptr i8, ptr %a, i32 4
  store i32 %x, ptr %b
  call void @top(ptr %a)
  %r = load i32, ptr %b
  ret i32 %r
}

; A callee works on its caller's parameter and its caller's own object at once.
define internal void @add(ptr %p, ptr %q) {
  %v = load i32, ptr %p
  %w = load i32, ptr %q
  %r = add i32 %v, %w
  store i32 %r, ptr %p
  ret void
}
; CHECK-LABEL: define internal { i32 } @add_five.sroa(
; CHECK-SAME: i32 [[IN:%.*]])
; CHECK-NEXT: @add.sroa(i32 [[IN]], i32 5)
define internal void @add_five(ptr %p) {
  %b = alloca i32
  store i32 5, ptr %b
  call void @add(ptr %p, ptr %b)
  ret void
}
; CHECK-LABEL: define i32 @mixed(
; CHECK-NEXT: @add_five.sroa(i32 %x)
define i32 @mixed(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  call void @add_five(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}

; An escape at the end of a chain holds for all of it.
@kept = global ptr null
define internal void @keep(ptr %p) {
  store ptr %p, ptr @kept
  ret void
}
define internal void @relay(ptr %p) {
  call void @keep(ptr %p)
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  %q = load ptr, ptr @kept
  store i32 4, ptr %q
  ret void
}
; CHECK-LABEL: define i32 @escapes_below(
; CHECK: call void @relay(ptr %a)
define i32 @escapes_below(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  call void @relay(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}

; What a callee indexes stays in memory for its callers, and the field after it does not.
define internal void @poke(ptr %p, i32 %x) {
  %i = and i32 %x, 1
  %q = getelementptr inbounds i32, ptr %p, i32 %i
  store i32 7, ptr %q
  ret void
}
; CHECK-LABEL: define internal { i32 } @count.sroa(ptr %p, i32 %x, i32 %{{[0-9]+}})
; CHECK-NEXT: store i32 3, ptr %p
; CHECK-NEXT: call void @poke(ptr
define internal void @count(ptr %p, i32 %x) {
  store i32 3, ptr %p
  call void @poke(ptr %p, i32 %x)
  %q = getelementptr i8, ptr %p, i32 8
  %v = load i32, ptr %q
  %w = add i32 %v, 1
  store i32 %w, ptr %q
  ret void
}
; CHECK-LABEL: define i32 @pinned_below(
; CHECK: @count.sroa(ptr {{.*}}%a, i32 %x, i32 16843009)
define i32 @pinned_below(i32 %x) {
  %a = alloca [3 x i32]
  call void @llvm.memset(ptr %a, i8 1, i32 12, i1 false)
  call void @count(ptr %a, i32 %x)
  %q = getelementptr i8, ptr %a, i32 8
  %v = load i32, ptr %q
  %w = load i32, ptr %a
  %r = add i32 %v, %w
  ret i32 %r
}

; A parameter that is not private is not private further down.
@cell = global i32 0
define internal void @inner(ptr %p) {
  store i32 1, ptr %p
  store i32 2, ptr @cell
  ret void
}
; CHECK-LABEL: define void @outer(
; CHECK-NEXT: call void @inner(ptr %p)
define void @outer(ptr %p) {
  call void @inner(ptr %p)
  ret void
}
define i32 @global(i32 %x) {
  call void @outer(ptr @cell)
  %r = load i32, ptr @cell
  ret i32 %r
}
