; Each kernel has one way in which a shared or stack address may reach global memory, so what it loads stays generic.
; RUN: %opt -passes=ferrule-infer-as -mtriple=nvptx64-nvidia-cuda -mcpu=sm_80 -S %s | %python %S/Inputs/expect_spaces.py
@tile = internal addrspace(3) global [64 x i32] poison
@dynamic = external addrspace(3) global [1 x i64]
@also_dynamic = external addrspace(3) global [0 x ptr]
@mailbox = addrspace(1) global ptr null
declare void @unknown()
declare ptr @__nv_cvta_shared_to_generic_impl(i64)
declare double @__nv_fabs(double)

define ptx_kernel void @control(ptr %g, i64 %n, i1 %c) {
  %s = addrspacecast ptr addrspace(3) @tile to ptr
  store i32 0, ptr %s
  %p = load ptr, ptr %g
  store i16 1, ptr %p
  ret void
}

define ptx_kernel void @as_pointer(ptr %g, i64 %n, i1 %c) {
  %s = addrspacecast ptr addrspace(3) @tile to ptr
  store ptr %s, ptr %g
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @stack(ptr %g, i64 %n, i1 %c) {
  %a = alloca i32
  store ptr %a, ptr %g
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @constant_expression(ptr %g, i64 %n, i1 %c) {
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %g
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @constant_integer(ptr %g, i64 %n, i1 %c) {
  store i64 add (i64 ptrtoint (ptr addrspacecast (ptr addrspace(3) @tile to ptr) to i64), i64 4), ptr %g
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @to_variable(ptr %g, i64 %n, i1 %c) {
  %s = addrspacecast ptr addrspace(3) @tile to ptr
  store ptr %s, ptr addrspace(1) @mailbox
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @through_loaded_pointer(ptr %g, i64 %n, i1 %c) {
  %s = addrspacecast ptr addrspace(3) @tile to ptr
  %to = load ptr, ptr %g
  store ptr %s, ptr %to
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @through_integer(ptr %g, i64 %n, i1 %c) {
  %s = addrspacecast ptr addrspace(3) @tile to ptr
  %to = inttoptr i64 %n to ptr
  store ptr %s, ptr %to
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @as_integer(ptr %g, i64 %n, i1 %c) {
  %s = addrspacecast ptr addrspace(3) @tile to ptr
  %i = ptrtoint ptr %s to i64
  store i64 %i, ptr %g
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @high_half(ptr %g, i64 %n, i1 %c) {
  %s = addrspacecast ptr addrspace(3) @tile to ptr
  %i = ptrtoint ptr %s to i64
  %h = lshr i64 %i, 32
  %t = trunc i64 %h to i32
  store i32 %t, ptr %g
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @offset(ptr %g, i64 %n, i1 %c) {
  store ptr addrspace(3) @tile, ptr %g
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @as_float(ptr %g, i64 %n, i1 %c) {
  %s = addrspacecast ptr addrspace(3) @tile to ptr
  %i = ptrtoint ptr %s to i64
  %f = uitofp i64 %i to double
  %d = fneg double %f
  %e = fmul double %d, 2.0
  store double %e, ptr %g
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @through_intrinsic(ptr %g, i64 %n, i1 %c) {
  %s = addrspacecast ptr addrspace(3) @tile to ptr
  %i = ptrtoint ptr %s to i64
  %b = call i64 @llvm.bswap.i64(i64 %i)
  store i64 %b, ptr %g
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @through_routine(ptr %g, i64 %n, i1 %c) {
  %s = addrspacecast ptr addrspace(3) @tile to ptr
  %i = ptrtoint ptr %s to i64
  %f = bitcast i64 %i to double
  %b = call double @__nv_fabs(double %f)
  store double %b, ptr %g
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @in_vector(ptr %g, i64 %n, i1 %c) {
  %s = addrspacecast ptr addrspace(3) @tile to ptr
  %v = insertelement <2 x ptr> zeroinitializer, ptr %s, i64 %n
  store <2 x ptr> %v, ptr %g
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @in_struct(ptr %g, i64 %n, i1 %c) {
  %s = addrspacecast ptr addrspace(3) @tile to ptr
  %i = ptrtoint ptr %s to i64
  %v = insertvalue { ptr, i64 } zeroinitializer, i64 %i, 1
  %w = extractvalue { ptr, i64 } %v, 1
  store i64 %w, ptr %g
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @exchanged(ptr %g, i64 %n, i1 %c) {
  %s = addrspacecast ptr addrspace(3) @tile to ptr
  %old = atomicrmw xchg ptr %g, ptr %s monotonic
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @compared_and_exchanged(ptr %g, i64 %n, i1 %c) {
  %s = addrspacecast ptr addrspace(3) @tile to ptr
  %i = ptrtoint ptr %s to i64
  %old = cmpxchg ptr %g, i64 0, i64 %i monotonic monotonic
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @masked(ptr %g, i64 %n, i1 %c) {
  %s = addrspacecast ptr addrspace(3) @tile to ptr
  %v = insertelement <2 x ptr> zeroinitializer, ptr %s, i64 0
  call void @llvm.masked.store.v2p0.p0(<2 x ptr> %v, ptr %g, i32 8, <2 x i1> <i1 true, i1 false>)
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @filled(ptr %g, i64 %n, i1 %c) {
  %s = addrspacecast ptr addrspace(3) @tile to ptr
  %i = ptrtoint ptr %s to i64
  %h = lshr i64 %i, 40
  %t = trunc i64 %h to i8
  call void @llvm.memset.p0.i64(ptr %g, i8 %t, i64 1, i1 false)
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @copied(ptr %g, i64 %n, i1 %c) {
  %s = addrspacecast ptr addrspace(3) @tile to ptr
  %slot = alloca [2 x ptr], align 16
  store ptr %s, ptr %slot
  call void @llvm.memcpy.p0.p0.i64(ptr %g, ptr %slot, i64 %n, i1 false)
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @copied_twice(ptr %g, i64 %n, i1 %c) {
  %s = addrspacecast ptr addrspace(3) @tile to ptr
  %slot = alloca [2 x ptr], align 16
  store ptr %s, ptr %slot
  %other = alloca [4 x ptr]
  %third = getelementptr inbounds i8, ptr %other, i64 16
  call void @llvm.memcpy.p0.p0.i64(ptr %third, ptr %slot, i64 16, i1 false)
  %v = load float, ptr %third
  store float %v, ptr %g
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @read_as_floats(ptr %g, i64 %n, i1 %c) {
  %s = addrspacecast ptr addrspace(3) @tile to ptr
  %slot = alloca [2 x ptr], align 16
  store ptr %s, ptr %slot
  %v = load <4 x float>, ptr %slot
  store <4 x float> %v, ptr %g
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @read_by_intrinsic(ptr %g, i64 %n, i1 %c) {
  %s = addrspacecast ptr addrspace(3) @tile to ptr
  %slot = alloca [2 x ptr], align 16
  store ptr %s, ptr %slot
  %v = call <2 x i64> @llvm.masked.load.v2i64.p0(ptr %slot, i32 8, <2 x i1> <i1 true, i1 false>, <2 x i64> zeroinitializer)
  store <2 x i64> %v, ptr %g
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @read_from_escaped(ptr %g, i64 %n, i1 %c) {
  %s = addrspacecast ptr addrspace(3) @tile to ptr
  %slot = alloca [2 x ptr], align 16
  store ptr %s, ptr %slot
  %bits = ptrtoint ptr %slot to i64
  %same = xor i64 %bits, %n
  %loose = inttoptr i64 %same to ptr
  %v = load i64, ptr %loose
  store i64 %v, ptr %g
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @written_to_escaped(ptr %g, i64 %n, i1 %c) {
  %s = addrspacecast ptr addrspace(3) @tile to ptr
  %slot = alloca ptr
  %bits = ptrtoint ptr %slot to i64
  %same = xor i64 %bits, %n
  %loose = inttoptr i64 %same to ptr
  store ptr %s, ptr %loose
  %v = load i64, ptr %slot
  store i64 %v, ptr %g
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @from_null(ptr %g, i64 %n, i1 %c) {
  %s = addrspacecast ptr addrspace(3) @tile to ptr
  %maybe = select i1 %c, ptr %s, ptr null
  %i = ptrtoint ptr %s to i64
  %j = ptrtoint ptr %maybe to i64
  %d = sub i64 %i, %j
  store i64 %d, ptr %g
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @from_global(ptr %g, i64 %n, i1 %c) {
  %s = addrspacecast ptr addrspace(3) @tile to ptr
  %i = ptrtoint ptr %s to i64
  %j = ptrtoint ptr %g to i64
  %d = sub i64 %i, %j
  store i64 %d, ptr %g
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @as_index(ptr %g, i64 %n, i1 %c) {
  %s = addrspacecast ptr addrspace(3) @tile to ptr
  %i = ptrtoint ptr %s to i64
  %far = getelementptr i8, ptr %g, i64 %i
  store i8 0, ptr %far
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @found_equal(ptr %g, i64 %n, i1 %c) {
  %s = addrspacecast ptr addrspace(3) @tile to ptr
  %i = ptrtoint ptr %s to i64
  %same = icmp eq i64 %i, %n
  store i1 %same, ptr %g
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @bit_by_bit(ptr %g, i64 %n, i1 %c) {
  %s = addrspacecast ptr addrspace(3) @tile to ptr
  %i = ptrtoint ptr %s to i64
  %h = lshr i64 %i, %n
  %bit = trunc i64 %h to i1
  %v = select i1 %bit, i8 1, i8 0
  store i8 %v, ptr %g
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @by_helper(ptr %g, i64 %n, i1 %c) {
  %s = addrspacecast ptr addrspace(3) @tile to ptr
  call void @post(ptr %g, ptr %s)
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @by_result(ptr %g, i64 %n, i1 %c) {
  %i = call i64 @address()
  store i64 %i, ptr %g
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @by_copied_argument(ptr %g, i64 %n, i1 %c) {
  %s = addrspacecast ptr addrspace(3) @tile to ptr
  %slot = alloca [2 x ptr], align 16
  store ptr %s, ptr %slot
  call void @post_copy(ptr %g, ptr byval([2 x ptr]) align 8 %slot)
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @by_argument_copied_at_call(ptr %g, i64 %n, i1 %c) {
  %s = addrspacecast ptr addrspace(3) @tile to ptr
  %slot = alloca [2 x ptr], align 16
  store ptr %s, ptr %slot
  call void @post_contents(ptr %g, ptr byval([2 x ptr]) align 8 %slot)
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @by_variadic(ptr %g, i64 %n, i1 %c) {
  %s = addrspacecast ptr addrspace(3) @tile to ptr
  call void (ptr, ...) @variadic(ptr %g, ptr %s)
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @by_bundle(ptr %g, i64 %n, i1 %c) {
  %s = addrspacecast ptr addrspace(3) @tile to ptr
  call void @nothing() [ "runtime"(ptr %s) ]
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @by_declaration(ptr %g, i64 %n, i1 %c) {
  call void @unknown()
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @by_helper_that_calls_one(ptr %g, i64 %n, i1 %c) {
  call void @calls_unknown()
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @by_replaceable(ptr %g, i64 %n, i1 %c) {
  call void @replaceable()
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @by_unoptimised(ptr %g, i64 %n, i1 %c) {
  call void @unoptimised()
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @by_pointer(ptr %g, i64 %n, i1 %c) {
  %f = load ptr, ptr %g
  call void %f()
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @made_by_routine(ptr %g, i64 %n, i1 %c) {
  %s = call ptr @__nv_cvta_shared_to_generic_impl(i64 0)
  store ptr %s, ptr %g
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @made_by_intrinsic(ptr %g, i64 %n, i1 %c) {
  %s = call ptr @llvm.stacksave.p0()
  store ptr %s, ptr %g
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @made_by_assembly(ptr %g, i64 %n, i1 %c) {
  %s = call i64 asm "cvta.shared.u64 $0, 0;", "=l"()
  store i64 %s, ptr %g
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @moved_by_assembly(ptr %g, i64 %n, i1 %c) {
  %s = addrspacecast ptr addrspace(3) @tile to ptr
  %i = call i64 asm "mov.u64 $0, $1;", "=l,l"(ptr %s)
  store i64 %i, ptr %g
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @stored_by_assembly(ptr %g, i64 %n, i1 %c) {
  %s = addrspacecast ptr addrspace(3) @tile to ptr
  call void asm sideeffect "st.u64 [$0], $1;", "l,l"(ptr %g, ptr %s)
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @kept_by_assembly(ptr %g, i64 %n, i1 %c) {
  %s = addrspacecast ptr addrspace(3) @tile to ptr
  call void asm sideeffect "mov.u64 kept, $0;", "l"(ptr %s)
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @copied_by_assembly(ptr %g, i64 %n, i1 %c) {
  %s = addrspacecast ptr addrspace(3) @tile to ptr
  %slot = alloca [2 x ptr], align 16
  store ptr %s, ptr %slot
  call void asm sideeffect "{ .reg .u64 t; ld.u64 t, [$1]; st.u64 [$0], t; }", "l,l"(ptr %g, ptr %slot)
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

define internal void @post(ptr %to, ptr %p) {
  store ptr %p, ptr %to
  ret void
}

define internal i64 @address() {
  ret i64 ptrtoint (ptr addrspacecast (ptr addrspace(3) @tile to ptr) to i64)
}

define internal void @post_copy(ptr %to, ptr byval([2 x ptr]) align 8 %copy) {
  %v = load i64, ptr %copy
  store i64 %v, ptr %to
  ret void
}

define internal void @post_contents(ptr %to, ptr %copy) {
  %v = load i64, ptr %copy
  store i64 %v, ptr %to
  ret void
}

define internal void @variadic(ptr %to, ...) {
  ret void
}

define internal void @nothing() {
  ret void
}

define internal void @calls_unknown() {
  call void @unknown()
  ret void
}

define weak void @replaceable() {
  ret void
}

define internal void @unoptimised() noinline optnone {
  ret void
}

; These two name the same bytes, and more of them than their types say.
define ptx_kernel void @in_dynamic_memory() {
  %to = getelementptr i8, ptr addrspace(3) @dynamic, i32 64
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr addrspace(3) %to
  %from = getelementptr i8, ptr addrspace(3) @also_dynamic, i32 64
  %p = load ptr, ptr addrspace(3) %from
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @loaded_by_pure_assembly(ptr %g) {
  %slot = alloca ptr
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %slot
  %p = call ptr asm "ld.u64 $0, [$1];", "=l,l"(ptr %slot) memory(none)
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @calls_unfollowed(i1 %c) {
  call void (ptr, i1, ...) @unfollowed(ptr addrspacecast (ptr addrspace(3) @tile to ptr), i1 %c)
  ret void
}

define internal void @unfollowed(ptr %given, i1 %c, ...) {
  %slot = alloca ptr
  %either = select i1 %c, ptr %given, ptr addrspacecast (ptr addrspace(1) @mailbox to ptr)
  store ptr %either, ptr %slot
  %p = load ptr, ptr %slot
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @tied_to_output() {
  %p = call ptr asm sideeffect "st.u32 [$1], 0;", "=l,0"(ptr addrspacecast (ptr addrspace(3) @tile to ptr))
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @converted_by_intrinsic() {
  %v = insertelement <2 x ptr> zeroinitializer, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i32 0
  %integers = call <2 x i64> @llvm.vp.ptrtoint.v2i64.v2p0(<2 x ptr> %v, <2 x i1> splat (i1 true), i32 2)
  %first = extractelement <2 x i64> %integers, i32 0
  %p = inttoptr i64 %first to ptr
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @distance_from_low_bits() {
  %s = addrspacecast ptr addrspace(3) @tile to ptr
  %low = call ptr @llvm.ptrmask.p0.i64(ptr %s, i64 255)
  %i = ptrtoint ptr %s to i64
  %j = ptrtoint ptr %low to i64
  %d = sub i64 %i, %j
  %p = inttoptr i64 %d to ptr
  store i16 0, ptr %p
  ret void
}

@initialised = internal addrspace(1) constant ptr addrspacecast (ptr addrspace(3) @tile to ptr)
define ptx_kernel void @from_initializer(i1 %c, ptr %g) {
  %loaded = load ptr, ptr addrspace(1) @initialised
  %slot = alloca ptr
  store ptr %g, ptr %slot
  store ptr %loaded, ptr %slot
  %p = load ptr, ptr %slot
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @computed_offset(ptr %g, i32 %n) {
  %narrow = getelementptr i8, ptr addrspace(3) @tile, i32 %n
  %bits = ptrtoint ptr addrspace(3) %narrow to i64
  %in_window = getelementptr i8, ptr %g, i64 %bits
  store ptr %in_window, ptr %g
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @to_fixed_addresses(ptr %g) {
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr inttoptr (i64 4096 to ptr)
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @to_offset_from_null(ptr %g, i64 %n) {
  %to = getelementptr i8, ptr null, i64 %n
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %to
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @to_constant_offset_from_null(ptr %g) {
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr getelementptr (i8, ptr null, i64 4096)
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

@flat_mailbox = internal global ptr null
define ptx_kernel void @to_flat_variable(ptr %g) {
  store volatile ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr @flat_mailbox
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @copied_by_assembly_at_an_offset(ptr %g) {
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr addrspace(3) @also_dynamic
  call void asm sideeffect "cp.async.bulk.global.shared::cta.bulk_group [$0], [$1], 16;", "l,r"(ptr %g, i32 0)
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

define ptx_kernel void @by_unknown_intrinsic(ptr %g) {
  call void @llvm.va_end.p0(ptr %g)
  %p = load ptr, ptr %g
  store i16 0, ptr %p
  ret void
}

; The caller's integers may be any address, or the way to one.
define void @given_integers(i64 %n) {
  %slot = alloca ptr
  store ptr addrspacecast (ptr addrspace(1) @mailbox to ptr), ptr %slot
  store i64 %n, ptr %slot
  %p = load ptr, ptr %slot
  store i16 0, ptr %p
  %other = alloca ptr
  %moved = getelementptr i8, ptr addrspacecast (ptr addrspace(1) @mailbox to ptr), i64 %n
  store ptr %moved, ptr %other
  store i32 0, ptr %other
  %q = load ptr, ptr %other
  store i16 0, ptr %q
  ret void
}
