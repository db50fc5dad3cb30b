; A full link still compiles where the plugin removes the last call of a function.
; RUN: %opt -passes='lto<O2>' -mcpu=gfx90a %s | llc -mcpu=gfx90a | FileCheck %s
; CHECK-LABEL: {{^}}k:
; CHECK-NOT: s_swappc
; CHECK: s_endpgm
target triple = "amdgcn-amd-amdhsa"

define internal void @report(ptr addrspace(1) %out) noinline {
  store volatile i32 1, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @k(ptr addrspace(1) %out, i16 %n) {
  %wide = zext i16 %n to i32
  %scaled = mul i32 %wide, 6
  %odd = add i32 %scaled, 1
  %rest = urem i32 %odd, 3
  %never = icmp eq i32 %rest, 0
  br i1 %never, label %call, label %exit
call:
  call void @report(ptr addrspace(1) %out)
  br label %exit
exit:
  ret void
}
