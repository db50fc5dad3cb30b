; Some accesses keep their own bytes in memory. Each callee here has one, and gives up only the word at offset 16.
; RUN: %opt -passes='ferrule-sroa<no-inline>' -S %s -o %t && FileCheck %s < %t
; RUN: %same %s %t
target triple = "nvptx64-nvidia-cuda"
@sink = global [2 x i64] zeroinitializer

; A volatile access.
; CHECK-LABEL: @volatile.sroa(ptr %p, i32 %{{[0-9]+}})
; CHECK-NEXT: load volatile i32, ptr %p
define internal i32 @volatile(ptr %p) {
  %v = load volatile i32, ptr %p
  %q = getelementptr i8, ptr %p, i32 16
  %r = load i32, ptr %q
  ret i32 %r
}
define i32 @with_volatile(i32 %x) {
  %a = alloca [6 x i32]
  call void @llvm.memset(ptr %a, i8 1, i32 24, i1 false)
  store i32 %x, ptr %a
  %v = call i32 @volatile(ptr %a)
  %w = load i32, ptr %a
  %r = add i32 %v, %w
  ret i32 %r
}

; An atomic load.
; CHECK-LABEL: @atomic.sroa(ptr %p, i32 %{{[0-9]+}})
; CHECK-NEXT: load atomic i32, ptr %p
define internal i32 @atomic(ptr %p) {
  %v = load atomic i32, ptr %p monotonic, align 4
  store i32 %v, ptr @sink
  %q = getelementptr i8, ptr %p, i32 16
  %r = load i32, ptr %q
  ret i32 %r
}
define i32 @with_atomic(i32 %x) {
  %a = alloca [6 x i32]
  call void @llvm.memset(ptr %a, i8 1, i32 24, i1 false)
  store i32 %x, ptr %a
  %v = call i32 @atomic(ptr %a)
  %w = load i32, ptr %a
  %r = add i32 %v, %w
  ret i32 %r
}

; An atomic update, which the plain load after it must see.
; CHECK-LABEL: @update.sroa(ptr %p, i32 %{{[0-9]+}})
; CHECK-NEXT: atomicrmw add ptr %p
; CHECK-NEXT: load i32, ptr %p
define internal i32 @update(ptr %p) {
  %old = atomicrmw add ptr %p, i32 1 monotonic
  %v = load i32, ptr %p
  %q = getelementptr i8, ptr %p, i32 16
  %w = load i32, ptr %q
  %r = add i32 %v, %w
  ret i32 %r
}
define i32 @with_update(i32 %x) {
  %a = alloca [6 x i32]
  call void @llvm.memset(ptr %a, i8 1, i32 24, i1 false)
  store i32 %x, ptr %a
  %v = call i32 @update(ptr %a)
  %w = load i32, ptr %a
  %r = add i32 %v, %w
  ret i32 %r
}

; An invariant load, whose new place would be written.
; CHECK-LABEL: @invariant.sroa(ptr %p, i32 %{{[0-9]+}})
; CHECK-NEXT: load i32, ptr %p
define internal i32 @invariant(ptr %p) {
  %v = load i32, ptr %p, !invariant.load !{}
  store i32 %v, ptr @sink
  %q = getelementptr i8, ptr %p, i32 16
  %r = load i32, ptr %q
  ret i32 %r
}
define i32 @with_invariant(i32 %x) {
  %a = alloca [6 x i32]
  call void @llvm.memset(ptr %a, i8 1, i32 24, i1 false)
  store i32 %x, ptr %a
  %v = call i32 @invariant(ptr %a)
  %w = load i32, ptr %a
  %r = add i32 %v, %w
  ret i32 %r
}

; A number with spare bits.
; CHECK-LABEL: @spare_bits.sroa(ptr %p, i32 %{{[0-9]+}})
; CHECK-NEXT: store i20 5, ptr %p
define internal i32 @spare_bits(ptr %p) {
  store i20 5, ptr %p
  %q = getelementptr i8, ptr %p, i32 16
  %r = load i32, ptr %q
  ret i32 %r
}
define i32 @with_spare_bits(i32 %x) {
  %a = alloca [6 x i32]
  call void @llvm.memset(ptr %a, i8 1, i32 24, i1 false)
  store i32 %x, ptr %a
  %v = call i32 @spare_bits(ptr %a)
  %h = load i16, ptr %a
  %w = zext i16 %h to i32
  %r = add i32 %v, %w
  ret i32 %r
}

; A whole struct.
; CHECK-LABEL: @aggregate.sroa(ptr %p, i32 %{{[0-9]+}})
; CHECK-NEXT: load {{.*}}, ptr %p
define internal i32 @aggregate(ptr %p) {
  %v = load { i8, i32 }, ptr %p
  store { i8, i32 } %v, ptr @sink
  %q = getelementptr i8, ptr %p, i32 16
  %r = load i32, ptr %q
  ret i32 %r
}
define i32 @with_aggregate(i32 %x) {
  %a = alloca [6 x i32]
  call void @llvm.memset(ptr %a, i8 1, i32 24, i1 false)
  store i32 %x, ptr %a
  %v = call i32 @aggregate(ptr %a)
  %w = load i32, ptr %a
  %r = add i32 %v, %w
  ret i32 %r
}

; A plain access that shares one byte with a volatile one.
; CHECK-LABEL: @shares_byte.sroa(ptr %p, i32 %{{[0-9]+}})
; CHECK: load i32, ptr %p
define internal i32 @shares_byte(ptr %p) {
  %s = getelementptr i8, ptr %p, i32 3
  store volatile i8 2, ptr %s
  %v = load i32, ptr %p
  %q = getelementptr i8, ptr %p, i32 16
  %w = load i32, ptr %q
  %r = add i32 %v, %w
  ret i32 %r
}
define i32 @with_shares_byte(i32 %x) {
  %a = alloca [6 x i32]
  call void @llvm.memset(ptr %a, i8 1, i32 24, i1 false)
  store i32 %x, ptr %a
  %v = call i32 @shares_byte(ptr %a)
  %w = load i32, ptr %a
  %r = add i32 %v, %w
  ret i32 %r
}

; An access below the pointer.
; CHECK-LABEL: @below.sroa(ptr %p, i32 %{{[0-9]+}})
; CHECK: store i32 2
define internal i32 @below(ptr %p) {
  %s = getelementptr i8, ptr %p, i32 -4
  store i32 2, ptr %s
  %q = getelementptr i8, ptr %p, i32 16
  %r = load i32, ptr %q
  ret i32 %r
}
define i32 @with_below(i32 %x) {
  %a = alloca [6 x i32]
  call void @llvm.memset(ptr %a, i8 1, i32 24, i1 false)
  store i32 %x, ptr %a
  %b = getelementptr i8, ptr %a, i32 4
  %v = call i32 @below(ptr %b)
  %w = load i32, ptr %a
  %r = add i32 %v, %w
  ret i32 %r
}

; An access through a select, which may also lead elsewhere.
; CHECK-LABEL: @chosen.sroa(ptr %p, i1 %c, i32 %{{[0-9]+}})
; CHECK-NEXT: select i1 %c, ptr %p, ptr @sink
; CHECK: store i32 2
define internal i32 @chosen(ptr %p, i1 %c) {
  %s = select i1 %c, ptr %p, ptr @sink
  %t = getelementptr i8, ptr %s, i32 4
  store i32 2, ptr %t
  %q = getelementptr i8, ptr %p, i32 16
  %r = load i32, ptr %q
  ret i32 %r
}
define i32 @with_chosen(i32 %x) {
  %a = alloca [6 x i32]
  call void @llvm.memset(ptr %a, i8 1, i32 24, i1 false)
  store i32 %x, ptr %a
  %c = trunc i32 %x to i1
  %v = call i32 @chosen(ptr %a, i1 %c)
  %f = getelementptr i8, ptr %a, i32 4
  %w = load i32, ptr %f
  %r = add i32 %v, %w
  ret i32 %r
}
