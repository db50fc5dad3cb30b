; A slot crosses only if that saves accesses.
; RUN: %opt -passes='ferrule-sroa<no-inline>' -S %s -o %t && FileCheck %s < %t
; RUN: %same %s %t
; RUN: llc -mcpu=sm_80 %t -o /dev/null
target triple = "nvptx64-nvidia-cuda"
@sink = global i32 0

; The object stays in memory, so the caller would load what the callee does now.
define internal i32 @once(ptr %p) {
  %r = load i32, ptr %p
  ret i32 %r
}
; CHECK-LABEL: define i32 @in_memory(
; CHECK: @once(ptr %a)
define i32 @in_memory(i32 %x) {
  %a = alloca [2 x i32]
  call void @llvm.memset(ptr %a, i8 1, i32 8, i1 false)
  %i = and i32 %x, 1
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  store i32 2, ptr %p
  %r = call i32 @once(ptr %a)
  ret i32 %r
}

; One load in the caller replaces two.
define internal i32 @twice(ptr %p) {
  %v = load i32, ptr %p
  store volatile i32 %v, ptr @sink
  %r = load i32, ptr %p
  ret i32 %r
}
; CHECK-LABEL: define i32 @fewer_accesses(
; CHECK: [[V:%.*]] = load i32, ptr %a
; CHECK-NEXT: @twice.sroa(i32 [[V]])
define i32 @fewer_accesses(i32 %x) {
  %a = alloca [2 x i32]
  call void @llvm.memset(ptr %a, i8 1, i32 8, i1 false)
  %i = and i32 %x, 1
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  store i32 2, ptr %p
  %r = call i32 @twice(ptr %a)
  ret i32 %r
}

; A load and a store would replace a load and a store.
define internal void @update(ptr %p) {
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  ret void
}
; CHECK-LABEL: define i32 @both_ways(
; CHECK: @update(ptr %a)
define i32 @both_ways(i32 %x) {
  %a = alloca [2 x i32]
  call void @llvm.memset(ptr %a, i8 1, i32 8, i1 false)
  call void @update(ptr %a)
  %i = and i32 %x, 1
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  %r = load i32, ptr %p
  ret i32 %r
}

; One caller of two has it in registers.
define internal i32 @shared(ptr %p) {
  %r = load i32, ptr %p
  ret i32 %r
}
; CHECK-LABEL: define i32 @one_of_two(
; CHECK: @shared.sroa(
; CHECK-NEXT: @shared.sroa(i32 %x)
define i32 @one_of_two(i32 %x) {
  %a = alloca [2 x i32]
  call void @llvm.memset(ptr %a, i8 1, i32 8, i1 false)
  %b = alloca i32
  store i32 %x, ptr %b
  %i = and i32 %x, 1
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  store i32 2, ptr %p
  %v = call i32 @shared(ptr %a)
  %w = call i32 @shared(ptr %b)
  %r = add i32 %v, %w
  ret i32 %r
}

; What stays in memory for the caller's caller stays there for the caller.
define internal i32 @below(ptr %p) {
  %r = load i32, ptr %p
  ret i32 %r
}
; CHECK-LABEL: define internal i32 @relay(ptr %p)
; CHECK-NEXT: @below(ptr %p)
define internal i32 @relay(ptr %p) {
  %r = call i32 @below(ptr %p)
  ret i32 %r
}
define i32 @in_memory_above(i32 %x) {
  %a = alloca [2 x i32]
  call void @llvm.memset(ptr %a, i8 1, i32 8, i1 false)
  %i = and i32 %x, 1
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  store i32 2, ptr %p
  %r = call i32 @relay(ptr %a)
  ret i32 %r
}

; A field that one call in a hundred reads is not worth a move in each.
define internal i32 @rarely(ptr %p, i1 %c) {
  br i1 %c, label %read, label %skip, !prof !{!"branch_weights", i32 1, i32 99}
read:
  %r = load i32, ptr %p
  ret i32 %r
skip:
  ret i32 0
}
; CHECK-LABEL: define i32 @cold(
; CHECK: @rarely(ptr %a,
define i32 @cold(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %c = trunc i32 %x to i1
  %r = call i32 @rarely(ptr %a, i1 %c)
  ret i32 %r
}

; One in ten is.
define internal i32 @sometimes(ptr %p, i1 %c) {
  br i1 %c, label %read, label %skip, !prof !{!"branch_weights", i32 1, i32 9}
read:
  %r = load i32, ptr %p
  ret i32 %r
skip:
  ret i32 0
}
; CHECK-LABEL: define i32 @warm(
; CHECK-NEXT: trunc
; CHECK-NEXT: @sometimes.sroa(i1 %c, i32 %x)
define i32 @warm(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %c = trunc i32 %x to i1
  %r = call i32 @sometimes(ptr %a, i1 %c)
  ret i32 %r
}

; Two moves, in and out, cost more than that.
define internal void @sometimes_writes(ptr %p, i1 %c) {
  br i1 %c, label %write, label %skip, !prof !{!"branch_weights", i32 1, i32 9}
write:
  store i32 1, ptr %p
  br label %skip
skip:
  ret void
}
; CHECK-LABEL: define i32 @warm_write(
; CHECK: @sometimes_writes(ptr %a,
define i32 @warm_write(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %c = trunc i32 %x to i1
  call void @sometimes_writes(ptr %a, i1 %c)
  %r = load i32, ptr %a
  ret i32 %r
}

; Each of many accesses would have to put the word together from its parts.
define internal i32 @in_parts(ptr %p) {
  %q = getelementptr i8, ptr %p, i32 2
  %h = load i16, ptr %p
  %k = load i16, ptr %q
  %v1 = load i32, ptr %p
  %v2 = load i32, ptr %p
  %v3 = load i32, ptr %p
  %r = load i32, ptr %p
  ret i32 %r
}
; CHECK-LABEL: define i32 @many_joins(
; CHECK: @in_parts(ptr %a)
define i32 @many_joins(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %r = call i32 @in_parts(ptr %a)
  ret i32 %r
}

; Four may.
define internal i32 @few_parts(ptr %p) {
  %q = getelementptr i8, ptr %p, i32 2
  %h = load i16, ptr %p
  %k = load i16, ptr %q
  %v1 = load i32, ptr %p
  %v2 = load i32, ptr %p
  %r = load i32, ptr %p
  ret i32 %r
}
; CHECK-LABEL: define i32 @few_joins(
; CHECK: @few_parts.sroa(i16
define i32 @few_joins(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %r = call i32 @few_parts(ptr %a)
  ret i32 %r
}

; NVPTX misplaces what follows a vector of bytes in a result.
define internal <4 x i8> @bytes(ptr %p) {
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  ret <4 x i8> zeroinitializer
}
; CHECK-LABEL: define i32 @after_bytes(
; CHECK: @bytes(ptr %a)
define i32 @after_bytes(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %v = call <4 x i8> @bytes(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}

; The same goes for bits, and inside a struct. What is only read may still go in.
define internal { <4 x i1> } @bits(ptr %p, ptr %q) {
  %v = load i32, ptr %q
  store i32 %v, ptr %p
  ret { <4 x i1> } zeroinitializer
}
; CHECK-LABEL: define i32 @after_bits(
; CHECK: @bits.sroa(ptr {{.*}}%b, i32 %x)
define i32 @after_bits(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %b = alloca i32
  %v = call { <4 x i1> } @bits(ptr %b, ptr %a)
  %m = extractvalue { <4 x i1> } %v, 0
  store <4 x i1> %m, ptr @sink
  %r = load i32, ptr %b
  ret i32 %r
}

; Wider lanes, and a single byte, do no harm.
define internal { <2 x i16>, i8 } @halves(ptr %p) {
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  ret { <2 x i16>, i8 } zeroinitializer
}
; CHECK-LABEL: define i32 @after_halves(
; CHECK-NEXT: @halves.sroa(i32 %x)
define i32 @after_halves(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %v = call { <2 x i16>, i8 } @halves(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}

; Both callers have it in memory.
define internal i32 @for_two(ptr %p) {
  %r = load i32, ptr %p
  ret i32 %r
}
; CHECK-LABEL: define i32 @two_in_memory(
; CHECK: @for_two(ptr %a)
define i32 @two_in_memory(i32 %x) {
  %a = alloca [2 x i32]
  call void @llvm.memset(ptr %a, i8 1, i32 8, i1 false)
  %i = and i32 %x, 1
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  store i32 2, ptr %p
  %v = call i32 @for_two(ptr %a)
  %w = call i32 @for_two(ptr %a)
  %r = add i32 %v, %w
  ret i32 %r
}
