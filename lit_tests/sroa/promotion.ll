; What a private parameter points to goes in as arguments, and comes back as results.
; RUN: %opt -passes='ferrule-sroa<no-inline>' -S %s -o %t && FileCheck %s < %t
; RUN: %same %s %t
target triple = "nvptx64-nvidia-cuda"

; What is only read is not returned.
; CHECK-LABEL: define internal i32 @get.sroa(
; CHECK-SAME: i32 [[IN:%.*]])
; CHECK-NEXT: ret i32 [[IN]]
define internal i32 @get(ptr %p) {
  %r = load i32, ptr %p
  ret i32 %r
}
; CHECK-LABEL: define i32 @reads(
; CHECK-NEXT: [[R:%.*]] = call i32 @get.sroa(i32 %x)
; CHECK-NEXT: ret i32 [[R]]
define i32 @reads(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %r = call i32 @get(ptr %a)
  ret i32 %r
}

; What is always overwritten does not go in.
; CHECK-LABEL: define internal { i32 } @put.sroa(i32 %v)
; CHECK-NEXT: [[ALL:%.*]] = insertvalue { i32 } poison, i32 %v, 0
; CHECK-NEXT: ret { i32 } [[ALL]]
define internal void @put(ptr %p, i32 %v) {
  store i32 %v, ptr %p
  ret void
}
; CHECK-LABEL: define i32 @writes(
; CHECK-NEXT: [[ALL:%.*]] = call { i32 } @put.sroa(i32 7)
; CHECK-NEXT: [[R:%.*]] = extractvalue { i32 } [[ALL]], 0
; CHECK-NEXT: ret i32 [[R]]
define i32 @writes(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  call void @put(ptr %a, i32 7)
  %r = load i32, ptr %a
  ret i32 %r
}

; What is written on one path keeps its old value on the other, at each return.
; CHECK-LABEL: define internal { i32 } @maybe.sroa(i1 %c, i32 %{{[0-9]+}})
define internal void @maybe(ptr %p, i1 %c) {
  br i1 %c, label %write, label %skip
write:
  store i32 9, ptr %p
  ret void
skip:
  ret void
}
; CHECK-LABEL: define i32 @writes_sometimes(
; CHECK-NOT: alloca
; CHECK: @maybe.sroa(i1 %c, i32 %x)
define i32 @writes_sometimes(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %c = trunc i32 %x to i1
  call void @maybe(ptr %a, i1 %c)
  %r = load i32, ptr %a
  ret i32 %r
}

; The function's own result comes first, and its other parameters keep their order.
; CHECK-LABEL: define internal { i16, i32 } @mix.sroa(i16 %k, i32 %n, i32 %{{[0-9]+}})
define internal i16 @mix(i16 %k, ptr %p, i32 %n) {
  %v = load i32, ptr %p
  %w = add i32 %v, %n
  store i32 %w, ptr %p
  ret i16 %k
}
; CHECK-LABEL: define i32 @own_result(
; CHECK-NEXT: @mix.sroa(i16 3, i32 5, i32 %x)
define i32 @own_result(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %k = call i16 @mix(i16 3, ptr %a, i32 5)
  %v = load i32, ptr %a
  %w = zext i16 %k to i32
  %r = sub i32 %v, %w
  ret i32 %r
}

; The values of several parameters stay apart.
; CHECK-LABEL: define internal { i32, i32 } @swap.sroa(i32 %{{[0-9]+}}, i32 %{{[0-9]+}})
define internal void @swap(ptr %p, ptr %q) {
  %v = load i32, ptr %p
  %w = load i32, ptr %q
  store i32 %w, ptr %p
  store i32 %v, ptr %q
  ret void
}
; CHECK-LABEL: define i32 @two_objects(
; CHECK-NEXT: @swap.sroa(i32 %x, i32 5)
define i32 @two_objects(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %b = alloca i32
  store i32 5, ptr %b
  call void @swap(ptr %a, ptr %b)
  %v = load i32, ptr %a
  %w = load i32, ptr %b
  %r = sub i32 %v, %w
  ret i32 %r
}

; Offsets add up, and the bytes between two fields do not cross.
; CHECK-LABEL: define internal i32 @ends.sroa(i32 %{{[0-9]+}}, i32 %{{[0-9]+}})
define internal i32 @ends(ptr %p) {
  %q = getelementptr i8, ptr %p, i32 8
  %v = load i32, ptr %p
  %w = load i32, ptr %q
  %r = sub i32 %v, %w
  ret i32 %r
}
; CHECK-LABEL: define i32 @inner_fields(
; CHECK-NEXT: @ends.sroa(i32 %x, i32 16843009)
define i32 @inner_fields(i32 %x) {
  %a = alloca [4 x i32]
  call void @llvm.memset(ptr %a, i8 1, i32 16, i1 false)
  %b = getelementptr i8, ptr %a, i32 4
  store i32 %x, ptr %b
  %r = call i32 @ends(ptr %b)
  ret i32 %r
}

; Floats and the lanes of vectors cross as integers, which no convention changes.
; CHECK-LABEL: define internal { i32, i32, i32 } @scale.sroa(i32 %{{[0-9]+}}, i32 %{{[0-9]+}}, i32 %{{[0-9]+}})
define internal void @scale(ptr %p, ptr %q) {
  %f = load float, ptr %p
  %g = fneg float %f
  store float %g, ptr %p
  %v = load <2 x i32>, ptr %q
  %w = add <2 x i32> %v, <i32 1, i32 2>
  store <2 x i32> %w, ptr %q
  ret void
}
; CHECK-LABEL: define i32 @floats_and_vectors(
; CHECK-NEXT: @scale.sroa(i32 %x, i32 3, i32 4)
define i32 @floats_and_vectors(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %b = alloca <2 x i32>
  store <2 x i32> <i32 3, i32 4>, ptr %b
  call void @scale(ptr %a, ptr %b)
  %v = load i32, ptr %a
  %l = load <2 x i32>, ptr %b
  %w = call i32 @llvm.vector.reduce.mul(<2 x i32> %l)
  %r = add i32 %v, %w
  ret i32 %r
}

; A cast to another space is followed.
define internal i32 @get_local(ptr addrspace(5) %p) {
  %r = load i32, ptr addrspace(5) %p
  ret i32 %r
}
; CHECK-LABEL: define i32 @cast(
; CHECK-NEXT: @get_local.sroa(i32 %x)
define i32 @cast(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %p = addrspacecast ptr %a to ptr addrspace(5)
  %r = call i32 @get_local(ptr addrspace(5) %p)
  ret i32 %r
}

; A pointer that is not used goes, and its object with it.
define internal i32 @ignore(ptr %p, i32 %v) {
  ret i32 %v
}
; CHECK-LABEL: define i32 @unused(
; CHECK-NEXT: @ignore.sroa(i32 %x)
define i32 @unused(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %r = call i32 @ignore(ptr %a, i32 %x)
  ret i32 %r
}

; A pointer that is compared stays, beside its values.
; CHECK-LABEL: define internal i32 @compare.sroa(ptr %p, ptr %q, i32 %{{[0-9]+}})
; CHECK-NOT: load
define internal i32 @compare(ptr %p, ptr %q) {
  %c = icmp eq ptr %p, %q
  %v = load i32, ptr %p
  %r = select i1 %c, i32 %v, i32 0
  ret i32 %r
}
; CHECK-LABEL: define i32 @compared(
; CHECK: @compare.sroa(ptr {{.*}}%a, ptr {{.*}}%a, i32 %x)
define i32 @compared(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %r = call i32 @compare(ptr %a, ptr %a)
  ret i32 %r
}
