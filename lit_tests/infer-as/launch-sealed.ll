; No shared or stack address reaches global memory in these kernels, so what they load from there is global.
; RUN: %opt -passes=ferrule-infer-as -mtriple=nvptx64-nvidia-cuda -mcpu=sm_80 -S %s | %python %S/Inputs/expect_spaces.py
; RUN: %opt -passes='ferrule-infer-as<no-loaded-pointers>' -mtriple=nvptx64-nvidia-cuda -S %s | FileCheck %s --check-prefix=OFF
; NVIDIA's driver for OpenCL may pass a pointer to any space, and 32 bits leave a window no high half.
; RUN: %opt -passes=ferrule-infer-as -mtriple=nvptx64-nvidia-nvcl -S %s | FileCheck %s --check-prefix=OPENCL
; RUN: %opt -passes=ferrule-infer-as -mtriple=nvptx-nvidia-cuda -S %s | FileCheck %s --check-prefix=OFF
; OFF-NOT: store i16 1, ptr addrspace
; OPENCL-NOT: store i16 1, ptr addrspace
; OPENCL: @routines(
@tile = internal addrspace(3) global [64 x i32] poison
@current = internal addrspace(3) global ptr poison
@own = internal addrspace(1) global ptr null
@scene = addrspace(4) externally_initialized global ptr null
@llvm.compiler.used = appending global [1 x ptr] [ptr addrspacecast (ptr addrspace(4) @scene to ptr)]
declare i32 @vprintf(ptr, ptr)
declare void @__assertfail(ptr, ptr, i32, ptr, i64)
declare void @__nv_sincosf(float, ptr, ptr)
declare ptr @malloc(i64)
declare void @unknown()

define ptx_kernel void @global_addresses(ptr %g, i64 %n, i1 %c) {
  %next = getelementptr i8, ptr %g, i64 %n
  store ptr %next, ptr %g
  %i = ptrtoint ptr %g to i64
  store i64 %i, ptr %next
  store ptr @nothing, ptr %g
  %p = load ptr, ptr %g
  store i16 1, ptr %p
  ret void
}

define ptx_kernel void @in_stack_slot(ptr %g, i64 %n, i1 %c) {
  %s = addrspacecast ptr addrspace(3) @tile to ptr
  %slot = alloca [2 x ptr], align 16
  store ptr %s, ptr %slot
  %second = getelementptr inbounds i8, ptr %slot, i64 8
  store i64 %n, ptr %second
  %v = load i32, ptr %second
  store i32 %v, ptr %g
  %p = load ptr, ptr %g
  store i16 1, ptr %p
  ret void
}

define ptx_kernel void @beside_copied_field(ptr %g, i64 %n, i1 %c) {
  %s = addrspacecast ptr addrspace(3) @tile to ptr
  %slot = alloca [2 x ptr], align 16
  store ptr %s, ptr %slot
  %other = alloca [2 x ptr]
  call void @llvm.memcpy.p0.p0.i64(ptr %other, ptr %slot, i64 16, i1 false)
  %second = getelementptr inbounds i8, ptr %other, i64 8
  %v = load i32, ptr %second
  store i32 %v, ptr %g
  %p = load ptr, ptr %g
  store i16 1, ptr %p
  ret void
}

define ptx_kernel void @in_shared_slot(ptr %g, i64 %n, i1 %c) {
  %s = addrspacecast ptr addrspace(3) @tile to ptr
  store ptr %s, ptr addrspace(3) @current
  %p = load ptr, ptr %g
  store i16 1, ptr %p
  ret void
}

define ptx_kernel void @in_internal_variable(ptr %g, i64 %n, i1 %c) {
  %s = addrspacecast ptr addrspace(3) @tile to ptr
  store ptr %s, ptr addrspace(1) @own
  %p = load ptr, ptr %g
  store i16 1, ptr %p
  ret void
}

define ptx_kernel void @in_escaped_object(ptr %g, i64 %n, i1 %c) {
  %s = addrspacecast ptr addrspace(3) @tile to ptr
  %slot = alloca ptr
  store volatile ptr %s, ptr %slot
  %p = load ptr, ptr %g
  store i16 1, ptr %p
  ret void
}

define ptx_kernel void @beside_a_length(ptr %g, i64 %n, i1 %c) {
  %s = addrspacecast ptr addrspace(3) @tile to ptr
  %half = insertvalue { ptr, i64 } poison, ptr %s, 0
  %span = insertvalue { ptr, i64 } %half, i64 %n, 1
  %length = extractvalue { ptr, i64 } %span, 1
  store i64 %length, ptr %g
  %p = load ptr, ptr %g
  store i16 1, ptr %p
  ret void
}

define ptx_kernel void @alignment(ptr %g, i64 %n, i1 %c) {
  %s = addrspacecast ptr addrspace(3) @tile to ptr
  %i = ptrtoint ptr %s to i64
  %low = and i64 %i, 15
  %is_aligned = icmp eq i64 %low, 0
  store i1 %is_aligned, ptr %g
  %p = load ptr, ptr %g
  store i16 1, ptr %p
  ret void
}

define ptx_kernel void @distance(ptr %g, i64 %n, i1 %c) {
  %s = addrspacecast ptr addrspace(3) @tile to ptr
  %i = ptrtoint ptr %s to i64
  %end = getelementptr inbounds i32, ptr %s, i64 %n
  %j = ptrtoint ptr %end to i64
  %d = sub i64 %j, %i
  store i64 %d, ptr %g
  %p = load ptr, ptr %g
  store i16 1, ptr %p
  ret void
}

define ptx_kernel void @tested(ptr %g, i64 %n, i1 %c) {
  %s = addrspacecast ptr addrspace(3) @tile to ptr
  %either = select i1 %c, ptr %s, ptr %g
  %t = call i1 @llvm.nvvm.isspacep.shared(ptr %either)
  store i1 %t, ptr %g
  %e = icmp eq ptr %either, %g
  store i1 %e, ptr %g
  %p = load ptr, ptr %g
  store i16 1, ptr %p
  ret void
}

define ptx_kernel void @reports(ptr %g, i64 %n, i1 %c) {
  %s = addrspacecast ptr addrspace(3) @tile to ptr
  %slot = alloca [2 x ptr], align 16
  store ptr %s, ptr %slot
  call i32 @vprintf(ptr %g, ptr %slot)
  call void @__assertfail(ptr %s, ptr %g, i32 1, ptr %g, i64 1)
  call void @llvm.trap()
  %p = load ptr, ptr %g
  store i16 1, ptr %p
  ret void
}

define ptx_kernel void @routines(ptr %g, i64 %n, i1 %c) {
  %a = alloca float
  call void @__nv_sincosf(float 1.0, ptr %a, ptr %a)
  %v = load float, ptr %a
  store float %v, ptr %g
  %m = call ptr @malloc(i64 8)
  store ptr %m, ptr %g
  store i16 1, ptr %m
  %p = load ptr, ptr %g
  store i16 1, ptr %p
  ret void
}

define ptx_kernel void @assembly(ptr %g, i64 %n, i1 %c) {
  %s = addrspacecast ptr addrspace(3) @tile to ptr
  %i = ptrtoint ptr %s to i64
  %low = trunc i64 %i to i32
  %d = call i32 asm "add.u32 $0, $1, 16;", "=r,r"(i32 %low)
  call void asm sideeffect "wgmma.fence.sync.aligned; // $0", "r"(i32 %d)
  call void asm sideeffect "", "l,~{memory}"(ptr %s)
  %p = load ptr, ptr %g
  store i16 1, ptr %p
  ret void
}

define ptx_kernel void @from_integer(ptr %g, i64 %n, i1 %c) {
  %q = inttoptr i64 %n to ptr
  store i16 1, ptr %q
  %old = atomicrmw xchg ptr %g, ptr null monotonic
  store i16 1, ptr %old
  %p = load ptr, ptr %g
  store i16 1, ptr %p
  ret void
}

define ptx_kernel void @through_stack(ptr %g, i64 %n, i1 %c) {
  %copy = alloca [2 x ptr]
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr %g, i64 16, i1 false)
  %q = load ptr, ptr %copy
  store i16 1, ptr %q
  %pair = load { ptr, i32 }, ptr %g
  %r = extractvalue { ptr, i32 } %pair, 0
  store i16 1, ptr %r
  %p = load ptr, ptr %g
  store i16 1, ptr %p
  ret void
}

define ptx_kernel void @through_helper(ptr %g, i64 %n, i1 %c) {
  %q = call ptr @next(ptr %g)
  store i16 1, ptr %q
  %p = load ptr, ptr %g
  store i16 1, ptr %p
  ret void
}

; No launch writes constant memory, so this needs none to be sealed.
define void @from_constant_memory() {
  call void @unknown()
  %p = load ptr, ptr addrspacecast (ptr addrspace(4) @scene to ptr)
  store i16 1, ptr %p
  ret void
}

define internal ptr @next(ptr %node) {
  %p = load ptr, ptr %node
  ret ptr %p
}

define internal void @nothing() {
  ret void
}

; What one kernel hides in shared memory is not there for the next.
@dynamic = external addrspace(3) global [0 x ptr]
define ptx_kernel void @hides() {
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr addrspace(3) @dynamic
  ret void
}

define ptx_kernel void @unrelated(ptr %g) {
  %v = load i64, ptr addrspace(3) @dynamic
  store i64 %v, ptr %g
  %p = load ptr, ptr %g
  store i16 1, ptr %p
  ret void
}

define ptx_kernel void @both_aligned(ptr %g) {
  %i = ptrtoint ptr %g to i64
  %both = or i64 %i, ptrtoint (ptr addrspacecast (ptr addrspace(3) @tile to ptr) to i64)
  %low = and i64 %both, 15
  store i64 %low, ptr %g
  %offset = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 ptrtoint (ptr addrspace(3) @tile to i32), i32 0, i32 31)
  %p = load ptr, ptr %g
  store i16 1, ptr %p
  ret void
}

define internal i64 @same(i64 %bits) {
  ret i64 %bits
}

; The address goes a long way, but stays in.
define ptx_kernel void @followed_as_data(ptr %g, i64 %n, i1 %c) {
entry:
  %slot = alloca i64
  %s = getelementptr inbounds i8, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i64 %n
  %bits = ptrtoint ptr %s to i64
  %moved = add i64 %bits, %n
  %back = call i64 @same(i64 %moved)
  %chosen = select i1 %c, i64 %back, i64 0
  br label %next
next:
  %joined = phi i64 [ %chosen, %entry ]
  %real = bitcast i64 %joined to double
  %negative = fneg double %real
  store double %negative, ptr %slot
  call void @llvm.memset.p0.i64(ptr %slot, i8 0, i64 8, i1 false)
  %p = load ptr, ptr %g
  store i16 1, ptr %p
  ret void
}
