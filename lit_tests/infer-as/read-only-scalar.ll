; RUN: %opt -passes=ferrule-infer-as -S %s -o %t.ll
; RUN: FileCheck %s --implicit-check-not='call {{.*}}readfirstlane' --implicit-check-not=noclobber < %t.ll
; RUN: %opt -passes=ferrule-infer-as -S < %t.ll | FileCheck %s --implicit-check-not='call {{.*}}readfirstlane'
; RUN: llc -mcpu=gfx803 < %t.ll | FileCheck %s --check-prefix=ASM
; RUN: llc -mcpu=gfx1100 < %t.ll | FileCheck %s --check-prefix=ASM
; RUN: sed 's/^;TOKENS//' %s | %opt -passes=ferrule-infer-as -S | FileCheck %s --check-prefix=CONTROLLED
; CONTROLLED-NOT: readfirstlane
target triple = "amdgcn-amd-amdhsa"
;TOKENS declare token @llvm.experimental.convergence.entry()

; CHECK: Function Attrs: convergent
; CHECK-NEXT: define internal i32 @uniform(
; CHECK-DAG: call ptr addrspace(1) @llvm.amdgcn.readfirstlane.p1(ptr addrspace(1) %p)
; CHECK-DAG: call i32 @llvm.amdgcn.readfirstlane.i32(i32 %i)
; CHECK: %index = load {{.*}} !invariant.load {{.*}} !amdgpu.noclobber
; CHECK: %v = load {{.*}} !invariant.load {{.*}} !amdgpu.noclobber
; ASM-LABEL: {{^}}uniform:
; ASM-COUNT-2: s_load_
; ASM: s_setpc
define internal i32 @uniform(ptr %p, i32 %i, i32 %lane) noinline {
  %index.at = getelementptr i32, ptr %p, i32 %i
  %index = load i32, ptr %index.at
  %at = getelementptr i32, ptr %p, i32 %index
  %v = load i32, ptr %at
  %sum = add i32 %v, %lane
  ret i32 %sum
}

; CHECK: Function Attrs: convergent
; CHECK-NEXT: define internal i32 @between(
define linkonce_odr i32 @between(ptr %p, i32 %i, i32 %lane) noinline {
  %twice = shl i32 %i, 1
  %v = tail call i32 @uniform(ptr %p, i32 %twice, i32 %lane)
  ret i32 %v
}

; CHECK-LABEL: define internal i32 @once_by_lane(
; CHECK: load i32, ptr addrspace(1) %at, align 4, !invariant.load
define internal i32 @once_by_lane(ptr %p, i32 %i) noinline {
  %at = getelementptr i32, ptr %p, i32 %i
  %v = load i32, ptr %at, align 4
  ret i32 %v
}

; CHECK-LABEL: define internal i32 @by_phi(
; CHECK: load i32, ptr addrspace(1) %at, align 4, !invariant.load
define internal i32 @by_phi(ptr %p, i32 %i) noinline {
  %at = getelementptr i32, ptr %p, i32 %i
  %v = load i32, ptr %at, align 4
  ret i32 %v
}

; CHECK-LABEL: define internal i32 @by_float(
; CHECK: load i32, ptr addrspace(1) %at, align 4, !invariant.load
define internal i32 @by_float(ptr %p, i32 %i) noinline {
  %at = getelementptr i32, ptr %p, i32 %i
  %v = load i32, ptr %at, align 4
  ret i32 %v
}

; CHECK-LABEL: define internal i32 @by_writable(
; CHECK: load i32, ptr addrspace(1) %at, align 4, !invariant.load
define internal i32 @by_writable(ptr %p, i32 %i) noinline {
  %at = getelementptr i32, ptr %p, i32 %i
  %v = load i32, ptr %at, align 4
  ret i32 %v
}

; CHECK-LABEL: define internal i32 @by_stack_address(
; CHECK: load i32, ptr addrspace(1) %at, align 4, !invariant.load
define internal i32 @by_stack_address(ptr %p, i32 %i) noinline {
  %at = getelementptr i32, ptr %p, i32 %i
  %v = load i32, ptr %at, align 4
  ret i32 %v
}

; CHECK-LABEL: define internal i32 @short_parameter(
; CHECK: load i32, ptr addrspace(1) %at, align 4, !invariant.load
define internal i32 @short_parameter(ptr %p, i16 %i) noinline {
  %at = getelementptr i32, ptr %p, i16 %i
  %v = load i32, ptr %at, align 4
  ret i32 %v
}

; CHECK-LABEL: define internal i16 @short_load(
; CHECK: load i16, ptr addrspace(1) %at, align 4, !invariant.load
define internal i16 @short_load(ptr %p, i32 %i) noinline {
  %at = getelementptr i32, ptr %p, i32 %i
  %v = load i16, ptr %at, align 4
  ret i16 %v
}

; CHECK-LABEL: define internal i32 @unaligned(
; CHECK: load i32, ptr addrspace(1) %at, align 2, !invariant.load
define internal i32 @unaligned(ptr %p, i32 %i) noinline {
  %at = getelementptr i32, ptr %p, i32 %i
  %v = load i32, ptr %at, align 2
  ret i32 %v
}

; CHECK-LABEL: define internal i32 @also_writable(
; CHECK: load i32, ptr addrspace(1) %at, align 4{{$}}
define internal i32 @also_writable(ptr %p, i32 %i) noinline {
  %at = getelementptr i32, ptr %p, i32 %i
  %v = load i32, ptr %at, align 4
  ret i32 %v
}

define amdgpu_kernel void @kernel(ptr addrspace(1) noalias readonly %in, ptr addrspace(1) %out, i32 %n) {
entry:
  %p = addrspacecast ptr addrspace(1) %in to ptr
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %row = mul i32 %group, %n
  %clamped = call i32 @llvm.smin.i32(i32 %row, i32 99)
  call i32 @between(ptr %p, i32 %clamped, i32 %lane)
  call i32 @once_by_lane(ptr %p, i32 %n)
  call i32 @once_by_lane(ptr %p, i32 %lane)
  %real = sitofp i32 %n to float
  %root = fdiv fast float 1.0, %real
  %rounded = fptosi float %root to i32
  call i32 @by_float(ptr %p, i32 %rounded)
  %changing = load i32, ptr addrspace(1) %out
  call i32 @by_writable(ptr %p, i32 %changing)
  %private = inttoptr i32 %n to ptr addrspace(5)
  %flat = addrspacecast ptr addrspace(5) %private to ptr
  %bits = ptrtoint ptr %flat to i32
  call i32 @by_stack_address(ptr %p, i32 %bits)
  call i32 @short_parameter(ptr %p, i16 3)
  call i16 @short_load(ptr %p, i32 %n)
  call i32 @unaligned(ptr %p, i32 %n)
  %q = addrspacecast ptr addrspace(1) %out to ptr
  call i32 @also_writable(ptr %p, i32 %n)
  call i32 @also_writable(ptr %q, i32 %n)
  %is_first = icmp eq i32 %lane, 0
  br i1 %is_first, label %first, label %join
first:
  br label %join
join:
  %way = phi i32 [ 0, %entry ], [ 1, %first ]
  call i32 @by_phi(ptr %p, i32 %way)
  ret void
}
