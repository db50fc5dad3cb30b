; What no longer holds of a function or its calls is dropped, and the rest stays.
; RUN: %opt -passes='ferrule-sroa<no-inline>' -S %s | FileCheck %s --implicit-check-not=ferrule-sroa \
; RUN:   --implicit-check-not='{{memory\(|speculatable|readnone|readonly|writeonly|initializes|returned}}'
target triple = "nvptx64-nvidia-cuda"
@cell = global i32 0

; The attributes of the other parameters move with them, and those of the old result go.
; CHECK-LABEL: define internal fastcc { i16, i32 } @moved.sroa(
; CHECK-SAME: i16 signext %k, i32 %{{[0-9]+}}) [[NOUNWIND:#[0-9]+]]
define internal fastcc noundef signext i16 @moved(ptr noundef align 4 %p, i16 signext %k) nounwind {
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  ret i16 %k
}
; CHECK-LABEL: define i32 @positions(
; CHECK-NEXT: call fastcc { i16, i32 } @moved.sroa(i16 signext 3, i32 %x)
define i32 @positions(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %k = call fastcc noundef signext i16 @moved(ptr noundef align 4 %a, i16 signext 3)
  store i16 %k, ptr @cell
  %r = load i32, ptr %a
  ret i32 %r
}

; The result is no longer that parameter.
; CHECK-LABEL: @echo.sroa(i32 %x, i32 %{{[0-9]+}})
define internal i32 @echo(ptr %p, i32 returned %x) {
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  ret i32 %x
}
define i32 @own_result(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %v = call i32 @echo(ptr %a, i32 returned 3)
  store i32 %v, ptr @cell
  %r = load i32, ptr %a
  ret i32 %r
}

; A pointer that was loaded is now an argument, so its memory is an argument's.
; CHECK-LABEL: @through.sroa(ptr %{{[0-9]+}}) {
define internal i32 @through(ptr %p) memory(read, argmem: read) speculatable {
  %q = load ptr, ptr %p
  %r = load i32, ptr %q
  ret i32 %r
}
define i32 @effects(i32 %x) {
  %a = alloca ptr
  store ptr @cell, ptr %a
  %r = call i32 @through(ptr %a) memory(read)
  ret i32 %r
}

; A link that keeps its pointer now loads what its callee only wrote.
; CHECK-LABEL: @fill.sroa(i32 %n, i32 %{{[0-9]+}})
define internal void @fill(ptr writeonly %p, i32 %n) memory(argmem: write) {
  br label %loop
loop:
  %i = phi i32 [ 0, %0 ], [ %next, %skip ]
  %c = icmp ugt i32 %i, 3
  br i1 %c, label %write, label %skip
write:
  store i32 %i, ptr %p
  br label %skip
skip:
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
; CHECK-LABEL: define internal void @link(ptr %p, i32 %x) {
; CHECK: load i32, ptr %p
; CHECK-NEXT: @fill.sroa(
define internal void @link(ptr writeonly %p, i32 %x) memory(argmem: write) {
  %i = and i32 %x, 1
  %q = getelementptr inbounds i32, ptr %p, i32 %i
  store i32 1, ptr %q
  call void @fill(ptr writeonly %p, i32 %x)
  ret void
}
; CHECK-LABEL: define internal void @upper_link(ptr %p, i32 %x) {
define internal void @upper_link(ptr writeonly %p, i32 %x) memory(argmem: write) {
  call void @link(ptr writeonly %p, i32 %x)
  ret void
}
define i32 @links(i32 %x) {
  %a = alloca [2 x i32]
  store i32 %x, ptr %a
  call void @upper_link(ptr writeonly %a, i32 %x)
  %r = load i32, ptr %a
  ret i32 %r
}

; A pointer that stays for its address no longer initialises anything.
; CHECK-LABEL: @initialise.sroa(ptr %p)
define internal void @initialise(ptr initializes((0, 4)) %p) {
  store i32 1, ptr %p
  %c = icmp ult ptr %p, @cell
  store i1 %c, ptr @cell
  ret void
}
define i32 @initialised(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  call void @initialise(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}

; What these links promise of their pointer may no longer hold once they load and store for a callee.
; CHECK-LABEL: define internal void @reading_link(ptr %p) {
; CHECK: store
define internal void @reading_link(ptr readonly %p) {
  %v = load volatile i8, ptr %p
  call void @fill(ptr %p, i32 2)
  ret void
}
; CHECK-LABEL: define internal void @blind_link(ptr %p) {
define internal void @blind_link(ptr readnone %p) {
  call void @reading_link(ptr %p)
  ret void
}
define i32 @promised(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  call void @blind_link(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}

; A function in which nothing changes keeps all its attributes, though its parameter is private.
; CHECK: Function Attrs: memory(argmem: readwrite)
; CHECK-NEXT: define internal i32 @unchanged(
; CHECK-SAME: [[EFFECTS:#[0-9]+]]
define internal i32 @unchanged(ptr %p) memory(argmem: readwrite) {
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @untouched(i32 %x) {
  %a = alloca i32
  store volatile i32 %x, ptr %a
  %r = call i32 @unchanged(ptr %a)
  ret i32 %r
}

; CHECK: attributes [[NOUNWIND]] = { nounwind }
; CHECK: attributes [[EFFECTS]] = { memory(argmem: readwrite) }
