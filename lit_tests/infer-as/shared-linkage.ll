; The host cannot write shared memory. So a variable there is followed whatever its linkage, where no unseen code can run.
; RUN: %opt -passes=ferrule-infer-as -mtriple=nvptx64-nvidia-cuda -mcpu=sm_80 -S %s | %python %S/Inputs/expect_spaces.py
@tile = internal addrspace(3) global [64 x i32] poison
@of_template = linkonce_odr addrspace(3) global ptr poison
@beside_unseen_call = addrspace(3) global ptr poison
@in_exported = addrspace(3) global ptr poison
@in_assembly = addrspace(3) global ptr poison
@replaceable = weak addrspace(3) global ptr poison
@dynamic = addrspace(3) global [0 x ptr] poison
@in_global_memory = addrspace(1) global ptr null
declare void @unknown()

define ptx_kernel void @enclosed() {
  %s = addrspacecast ptr addrspace(3) @tile to ptr
  store ptr %s, ptr addrspace(3) @of_template
  %a = load ptr, ptr addrspace(3) @of_template
  store i16 3, ptr %a
  store ptr %s, ptr addrspace(3) @in_assembly
  call void asm sideeffect "st.shared.u64 [in_assembly], $0;", "l"(i64 0)
  %b = load ptr, ptr addrspace(3) @in_assembly
  store i16 0, ptr %b
  store ptr %s, ptr addrspace(3) @replaceable
  %c = load ptr, ptr addrspace(3) @replaceable
  store i16 0, ptr %c
  store ptr %s, ptr addrspace(3) @dynamic
  %d = load ptr, ptr addrspace(3) @dynamic
  store i16 0, ptr %d
  store ptr %s, ptr addrspace(1) @in_global_memory
  %e = load ptr, ptr addrspace(1) @in_global_memory
  store i16 0, ptr %e
  ret void
}

define ptx_kernel void @open() {
  call void @helper()
  call void @unknown()
  ret void
}

define internal void @helper() {
  %p = load ptr, ptr addrspace(3) @beside_unseen_call
  store i16 0, ptr %p
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr addrspace(3) @beside_unseen_call
  ret void
}

define void @exported() {
  %p = load ptr, ptr addrspace(3) @in_exported
  store i16 0, ptr %p
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr addrspace(3) @in_exported
  ret void
}
