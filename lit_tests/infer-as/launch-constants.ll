; On NVPTX constant memory has a window of its own, and outlives a launch. An address in it that any code lets out may come
; back to any kernel. Each run enables one way.
; DEFINE: %{way} = none
; DEFINE: %{run} = sed 's/^ *;%{way}://' %s | %opt -passes=ferrule-infer-as -S | FileCheck %s
; RUN: %{run} --check-prefix=GLOBAL
; GLOBAL-COUNT-2: store i16 1, ptr addrspace(1)
; CHECK-COUNT-2: store i16 1, ptr %
; REDEFINE: %{way} = stored
; RUN: %{run}
; REDEFINE: %{way} = passed
; RUN: %{run}
; REDEFINE: %{way} = passed_narrow
; RUN: %{run}
; REDEFINE: %{way} = assembly
; RUN: %{run}
; REDEFINE: %{way} = in_object
; RUN: %{run}
; REDEFINE: %{way} = for_caller
; RUN: %{run}
; REDEFINE: %{way} = returned
; RUN: %{run}
; REDEFINE: %{way} = initial
; RUN: %{run}
; REDEFINE: %{way} = shared_initial
; RUN: %{run}
; REDEFINE: %{way} = declared
; RUN: %{run}
; REDEFINE: %{way} = in_aggregate
; RUN: %{run}
; REDEFINE: %{way} = unoptimised
; RUN: %{run}
target triple = "nvptx64-nvidia-cuda"
@table = addrspace(4) externally_initialized global [8 x ptr] zeroinitializer
;initial:@pointing = addrspace(1) global ptr addrspacecast (ptr addrspace(4) @table to ptr)
@tile = internal addrspace(3) global i32 poison
;shared_initial:@pointing = addrspace(1) constant ptr addrspacecast (ptr addrspace(3) @tile to ptr)
@theirs = external addrspace(4) global [2 x { i32, ptr }]
declare void @unknown(ptr)
declare void @narrow(ptr addrspace(4))

define ptx_kernel void @reader(ptr %g) {
  %p = load ptr, ptr %g
  store i16 1, ptr %p
  %q = load ptr, ptr addrspace(4) @table
  store i16 1, ptr %q
  ret void
}

define ptx_kernel void @writer(ptr %g) {
  %t = addrspacecast ptr addrspace(4) @table to ptr
  %box = alloca ptr
  store ptr %t, ptr %box
  ;declared:load ptr, ptr addrspace(4) @theirs
  ;stored:store ptr %t, ptr %g
  ;passed:call void @unknown(ptr %t)
  ;passed_narrow:call void @narrow(ptr addrspace(4) @table)
  ;assembly:call void asm sideeffect "{ .reg .u64 t; cvta.const.u64 t, table; st.u64 [$0], t; }", "l"(ptr %g)
  ;in_object:call void @unknown(ptr %box)
  ret void
}

define ptr @exported(ptr %out) {
  %t = addrspacecast ptr addrspace(4) @table to ptr
  ;for_caller:store ptr %t, ptr %out
  ;returned:ret ptr %t
  ret ptr null
}

define void @out_of_sight(ptr %out) noinline optnone {
  ;in_aggregate:store { ptr } { ptr addrspacecast (ptr addrspace(4) @table to ptr) }, ptr %out
  ;unoptimised:store ptr addrspacecast (ptr addrspace(4) @table to ptr), ptr %out
  ret void
}
