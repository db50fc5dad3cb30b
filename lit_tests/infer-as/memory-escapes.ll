; Each function has one way in which a slot that is given a shared pointer comes to hold another, so none is narrowed.
; RUN: %opt -passes=ferrule-infer-as -mcpu=sm_80 -S %s | FileCheck %s -implicit-check-not='store i16 1, ptr addrspace'
; CHECK-LABEL: @control(
; CHECK: store i16 1, ptr addrspace(3)
; CHECK: store i16 1, ptr addrspace(3)
; CHECK: store i16 1, ptr addrspace(1)
target triple = "nvptx64-nvidia-cuda"
@tile = internal addrspace(3) global [64 x i32] poison
@heap = internal addrspace(1) global [64 x i32] zeroinitializer
@zeros = internal addrspace(1) global [2 x ptr] zeroinitializer
@pair = internal addrspace(1) global [2 x ptr] [ptr null, ptr addrspacecast (ptr addrspace(1) @heap to ptr)]
@nested = internal addrspace(1) global { i64, { i64, ptr } } { i64 0, { i64, ptr } { i64 0, ptr addrspacecast (ptr addrspace(1) @heap to ptr) } }
@number = internal addrspace(1) global i64 4096
@narrow = internal addrspace(1) global ptr addrspace(1) @heap
@written_unseen = internal addrspace(3) global ptr poison
@scattered = internal addrspace(3) global [2 x ptr] poison
@beside_zero = internal addrspace(3) global ptr poison
declare void @unknown(ptr)

define void @control(ptr %shared_unknown) {
  %shared = addrspacecast ptr addrspace(3) @tile to ptr
  %slot = alloca ptr
  store ptr %shared, ptr %slot
  call i1 @llvm.nvvm.isspacep.shared(ptr %slot)
  icmp eq ptr %slot, %shared_unknown
  %p = load ptr, ptr %slot
  store i16 1, ptr %p
  store ptr %shared, ptr addrspace(1) @zeros
  %q = load ptr, ptr addrspace(1) @zeros
  store i16 1, ptr %q
  %r = load ptr, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @pair, i64 8)
  store i16 1, ptr %r
  ret void
}

define void @initial_values() {
  %shared = addrspacecast ptr addrspace(3) @tile to ptr
  %a = load ptr, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @nested, i64 16)
  store i16 1, ptr %a
  store ptr %shared, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @nested, i64 16)
  %b = load ptr, ptr addrspace(1) @number
  store i16 1, ptr %b
  store ptr %shared, ptr addrspace(1) @number
  %c = load ptr, ptr addrspace(1) @narrow
  store i16 1, ptr %c
  store ptr %shared, ptr addrspace(1) @narrow
  ret void
}

define void @unoptimised(ptr %any) noinline optnone {
  store ptr %any, ptr addrspace(3) @written_unseen
  ret void
}

define void @variables(ptr %any, <2 x ptr> %two, i1 %choice) {
  %shared = addrspacecast ptr addrspace(3) @tile to ptr
  store ptr %shared, ptr addrspace(3) @written_unseen
  call void @unoptimised(ptr %any)
  %a = load ptr, ptr addrspace(3) @written_unseen
  store i16 1, ptr %a
  store ptr %shared, ptr addrspace(3) @scattered
  call void @llvm.masked.scatter.v2p0.v2p3(<2 x ptr> %two, <2 x ptr addrspace(3)> getelementptr (ptr, ptr addrspace(3) @scattered, <2 x i64> <i64 0, i64 1>), i32 1, <2 x i1> splat (i1 true))
  %b = load ptr, ptr addrspace(3) @scattered
  store i16 1, ptr %b
  ; Zero is an address in shared memory.
  store ptr %shared, ptr addrspace(3) @beside_zero
  %place = select i1 %choice, ptr addrspace(3) @beside_zero, ptr addrspace(3) null
  %c = load ptr, ptr addrspace(3) %place
  store i16 1, ptr %c
  ret void
}

define void @other_places(i1 %choice, i64 %address) {
  %slot = alloca ptr
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %slot
  %fixed = select i1 %choice, ptr %slot, ptr inttoptr (i64 4096 to ptr)
  %a = load ptr, ptr %fixed
  store i16 1, ptr %a
  %from_null = getelementptr [8 x i8], ptr null, i64 %address
  %computed = select i1 %choice, ptr %slot, ptr %from_null
  %b = load ptr, ptr %computed
  store i16 1, ptr %b
  ret void
}

define void @as_integer(ptr %any) {
  %slot = alloca ptr
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %slot
  %address = ptrtoint ptr %slot to i64
  store i64 %address, ptr %any
  call void @unknown(ptr %any)
  %p = load ptr, ptr %slot
  store i16 1, ptr %p
  ret void
}

define void @by_exchange(ptr %any) {
  %slot = alloca ptr
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %slot
  atomicrmw xchg ptr %any, ptr %slot monotonic
  call void @unknown(ptr %any)
  %p = load ptr, ptr %slot
  store i16 1, ptr %p
  ret void
}

define void @by_intrinsic(ptr %any) {
  %slot = alloca ptr
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %slot
  call void @llvm.va_copy(ptr %slot, ptr %any)
  %p = load ptr, ptr %slot
  store i16 1, ptr %p
  ret void
}

define internal void @nothing() {
  ret void
}

define void @by_bundle() {
  %slot = alloca ptr
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %slot
  call void @nothing() [ "runtime"(ptr %slot) ]
  %p = load ptr, ptr %slot
  store i16 1, ptr %p
  ret void
}

define void @by_lanes(<2 x ptr> %two) {
  %slots = alloca [2 x ptr], align 16
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %slots
  %each = getelementptr inbounds ptr, ptr %slots, <2 x i64> <i64 0, i64 1>
  %rounded = call <2 x ptr> @llvm.ptrmask(<2 x ptr> %each, <2 x i64> splat (i64 -8))
  call void @llvm.masked.scatter.v2p0.v2p0(<2 x ptr> %two, <2 x ptr> %rounded, i32 1, <2 x i1> splat (i1 true))
  %p = load ptr, ptr %slots
  store i16 1, ptr %p
  ret void
}

; The bits of a narrow pointer are not those of its flat form.
define void @narrow_bits() {
  %slot = alloca ptr
  store ptr addrspace(3) @tile, ptr %slot
  %p = load ptr, ptr %slot
  store i16 1, ptr %p
  ret void
}

define internal ptr @same(ptr %p) {
  ret ptr %p
}

define void @returned(ptr %any) {
  %slot = alloca ptr
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %slot
  %other = call ptr @same(ptr %any)
  store ptr %other, ptr %slot
  %p = load ptr, ptr %slot
  store i16 1, ptr %p
  ret void
}

; Without inbounds, a multiple of 24 may wrap to any multiple of 8.
define void @wrapping(i64 %i) {
  %slots = alloca [6 x ptr]
  %second = getelementptr inbounds ptr, ptr %slots, i64 1
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %second
  %other = getelementptr [3 x ptr], ptr %slots, i64 %i
  store i64 %i, ptr %other
  %p = load ptr, ptr %second
  store i16 1, ptr %p
  ret void
}

define void @backwards(i8 %i) {
  %slots = alloca [6 x ptr]
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %slots
  %middle = getelementptr inbounds ptr, ptr %slots, i64 3
  %other = getelementptr inbounds ptr, ptr %middle, i8 %i
  store i64 7, ptr %other
  %p = load ptr, ptr %slots
  store i16 1, ptr %p
  ret void
}

define void @either_field(i1 %choice) {
  %slots = alloca [2 x ptr]
  %second = getelementptr inbounds ptr, ptr %slots, i64 1
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %slots
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %second
  %either = select i1 %choice, ptr %slots, ptr %second
  store i64 7, ptr %either
  %a = load ptr, ptr %slots
  store i16 1, ptr %a
  %b = load ptr, ptr %second
  store i16 1, ptr %b
  ret void
}

; One byte of a pointer is no pointer, and a long copy is not followed field by field.
define void @copies(ptr %any) {
  %from = alloca [2 x ptr]
  %to = alloca [2 x ptr]
  %long = alloca [100 x ptr]
  %second = getelementptr inbounds ptr, ptr %to, i64 1
  %last = getelementptr inbounds ptr, ptr %long, i64 99
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %second
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %last
  call void @llvm.memset(ptr %from, i8 0, i64 16, i1 false)
  call void @llvm.memcpy(ptr %to, ptr %from, i64 9, i1 false)
  call void @llvm.memcpy(ptr %long, ptr %any, i64 800, i1 false)
  %a = load ptr, ptr %second
  store i16 1, ptr %a
  %b = load ptr, ptr %last
  store i16 1, ptr %b
  ret void
}
