; How many of 256 words each function takes or gives, by the target and by the lowest limit on registers in the module.
; DEFINE: %{with} =
; DEFINE: %{run} = sed 's/"limit"/%{with}/' %s \
; DEFINE:   | %opt -passes='ferrule-sroa<no-inline>' -pass-remarks=ferrule -disable-output 2>&1
; DEFINE: %{amdgpu} = %{run} -mtriple=amdgcn-amd-amdhsa
; DEFINE: %{nvptx} = %{run} -mtriple=nvptx64-nvidia-cuda
; DEFINE: %{check} = FileCheck %s --implicit-check-not='works on'

; AMDGPU has 31 registers for arguments and 32 for results. Only arguments go on the stack, and only if that pays.
; Three eighths of a thread's registers may be held.
; RUN: %{amdgpu} -mcpu=gfx90a | %{check} -DONCE=31 -DTWICE=48 -DOUT=32 -DBESIDE=25
; RUN: %{amdgpu} -mcpu=gfx906 | %{check} -DONCE=24 -DTWICE=24 -DOUT=24 -DBESIDE=24
; REDEFINE: %{with} = "amdgpu-waves-per-eu"="10"
; RUN: %{amdgpu} -mcpu=gfx906 | %{check} -DONCE=9 -DTWICE=9 -DOUT=9 -DBESIDE=9
; REDEFINE: %{with} = "amdgpu-num-vgpr"="8"
; RUN: %{amdgpu} -mcpu=gfx90a | FileCheck %s --check-prefix=FEW
; FEW: 'writes.sroa' works on 3 values
; FEW: 'writes_beside.sroa' works on 1 value

; With smaller work-groups in every function, each thread has more.
; RUN: sed 's/ nounwind / "amdgpu-flat-work-group-size"="1,512" /' %s | %opt -passes='ferrule-sroa<no-inline>' \
; RUN:   -mtriple=amdgcn-amd-amdhsa -mcpu=gfx906 -pass-remarks=ferrule -disable-output 2>&1 \
; RUN:   | %{check} -DONCE=31 -DTWICE=48 -DOUT=32 -DBESIDE=25

; On NVPTX, half of a thread's registers may be held.
; REDEFINE: %{with} =
; RUN: %{nvptx} | %{check} -DONCE=127 -DTWICE=127 -DOUT=127 -DBESIDE=121
; REDEFINE: %{with} = "nvvm.maxnreg"="40"
; RUN: %{nvptx} | %{check} -DONCE=20 -DTWICE=20 -DOUT=20 -DBESIDE=20
; REDEFINE: %{with} = "nvvm.maxntid"="32,16" "nvvm.minctasm"="4"
; RUN: %{nvptx} | %{check} -DONCE=16 -DTWICE=16 -DOUT=16 -DBESIDE=16
; REDEFINE: %{with} = "nvvm.reqntid"="1024"
; RUN: %{nvptx} | %{check} -DONCE=32 -DTWICE=32 -DOUT=32 -DBESIDE=32

; Any other target is taken to have six registers for arguments, two for results and sixteen in all.
; RUN: %{run} -mtriple=x86_64-linux | FileCheck %s --check-prefix=CPU --implicit-check-not='works on'
; CPU: 'reads_once.sroa' works on 6 values
; CPU: 'reads_twice.sroa' works on 16 values
; CPU: 'writes.sroa' works on 16 values

; BPF cannot return two values.
; RUN: %{run} -mtriple=bpfel | count 0
@buffer = global [256 x i32] zeroinitializer

declare void @look()

define void @limited() nounwind "limit" {
  ret void
}

; CHECK: 'reads_once.sroa' works on [[ONCE]] values
define internal void @reads_once(ptr %p) nounwind {
  call void @llvm.memcpy(ptr @buffer, ptr %p, i32 1024, i1 false)
  ret void
}

; CHECK: 'reads_twice.sroa' works on [[TWICE]] values
define internal void @reads_twice(ptr %p) nounwind {
  call void @llvm.memcpy(ptr @buffer, ptr %p, i32 1024, i1 false)
  call void @llvm.memcpy(ptr @buffer, ptr %p, i32 1024, i1 false)
  ret void
}

; CHECK: 'writes.sroa' works on [[OUT]] values
define internal void @writes(ptr %p) nounwind {
  call void @llvm.memcpy(ptr %p, ptr @buffer, i32 1024, i1 false)
  call void @llvm.memcpy(ptr %p, ptr @buffer, i32 1024, i1 false)
  ret void
}

; Its own result takes seven registers of a GPU.
; CHECK: 'writes_beside.sroa' works on [[BESIDE]] values
define internal { [2 x i8], <3 x i16>, i64 } @writes_beside(ptr %p) nounwind {
  call void @llvm.memcpy(ptr %p, ptr @buffer, i32 1024, i1 false)
  ret { [2 x i8], <3 x i16>, i64 } zeroinitializer
}

; A copy that does not fit is not passed in part.
define internal void @copy(ptr byval([256 x i32]) %p) nounwind {
  call void @llvm.memcpy(ptr @buffer, ptr %p, i32 1024, i1 false)
  ret void
}

define void @caller() nounwind {
  %a = alloca [256 x i32], addrspace(5)
  %a.flat = addrspacecast ptr addrspace(5) %a to ptr
  %b = alloca [256 x i32], addrspace(5)
  %b.flat = addrspacecast ptr addrspace(5) %b to ptr
  %c = alloca [256 x i32], addrspace(5)
  %c.flat = addrspacecast ptr addrspace(5) %c to ptr
  %d = alloca [256 x i32], addrspace(5)
  %d.flat = addrspacecast ptr addrspace(5) %d to ptr
  call void @reads_once(ptr %a.flat)
  call void @reads_twice(ptr %b.flat)
  call void @writes(ptr %c.flat)
  %r = call { [2 x i8], <3 x i16>, i64 } @writes_beside(ptr %d.flat)
  store volatile { [2 x i8], <3 x i16>, i64 } %r, ptr @buffer
  call void @llvm.memcpy(ptr @buffer, ptr %c.flat, i32 1024, i1 false)
  call void @look()
  call void @llvm.memcpy(ptr @buffer, ptr %d.flat, i32 1024, i1 false)
  call void @copy(ptr byval([256 x i32]) @buffer)
  ret void
}
