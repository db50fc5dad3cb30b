; By name the pass takes any target. The default pipeline runs it for GPUs, but not before a link for AMDGPU.
; DEFINE: %{on} = FileCheck %s --check-prefix=ON
; DEFINE: %{off} = FileCheck %s --check-prefix=OFF --implicit-check-not=.sroa
; DEFINE: %{amdgpu} = %opt -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -S %s
; DEFINE: %{nvptx} = %opt -mtriple=nvptx64-nvidia-cuda -mcpu=sm_80 -S %s
; DEFINE: %{cpu} = %opt -mtriple=x86_64-linux -S %s
; RUN: %{cpu} -passes=ferrule-sroa | %{on}
; RUN: %{cpu} -passes='ferrule-sroa<gpu-only>' | %{off}
; RUN: %{cpu} -O2 | %{off}
; RUN: %{nvptx} -O2 | %{on}
; RUN: %{nvptx} -passes='lto-pre-link<O2>' | %{on}
; RUN: %{amdgpu} -O2 | %{on}
; RUN: %{amdgpu} -passes='lto-pre-link<O2>' | %{off}
; RUN: %{amdgpu} -passes='thinlto-pre-link<O2>' | %{off}
; RUN: %{amdgpu} -passes='lto<O2>' | %{on}
; ON: call {{.*}}@bump.sroa(i32
; OFF: call {{.*}}@bump(ptr

; RUN: %opt -passes='ferrule-sroa<gpu-only;no-unroll;budget=7;no-inline>' -print-pipeline-passes -disable-output %s \
; RUN:   | FileCheck %s --check-prefix=SPELLING
; SPELLING: ferrule-sroa<budget=7;no-inline;no-unroll;gpu-only>
; RUN: not %opt -passes='ferrule-sroa<budget>' -disable-output %s 2>&1 | FileCheck %s --check-prefix=WRONG
; WRONG: ferrule-sroa: invalid parameter 'budget'; expected budget=N

define void @bump(ptr %p) noinline {
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  ret void
}
define i32 @caller(i32 %x) {
  %a = alloca i32, addrspace(5)
  %p = addrspacecast ptr addrspace(5) %a to ptr
  store i32 %x, ptr %p
  call void @bump(ptr %p)
  %r = load i32, ptr %p
  ret i32 %r
}
