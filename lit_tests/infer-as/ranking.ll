; The printer ranks causes by how often their accesses run, through loops and calls from loops.
; RUN: %opt -passes='print<ferrule-address-spaces>' -disable-output %s 2>&1 | FileCheck %s
; CHECK: Accesses in 'k':
; CHECK: Causes by estimated gain
; CHECK-NEXT: 100 for 1 access, unknown call in `k`: the pointer comes from `for_helper`
; CHECK-NEXT: 10 for 1 access, unknown call in `k`: the pointer comes from `in_loop`
; CHECK-NEXT: 2 for 2 accesses, unknown call in `k`: the pointer comes from `outside`
; CHECK-NEXT: 0 for 1 access that no kernel here runs
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k() {
entry:
  %a = call ptr @outside()
  %b = call ptr @in_loop()
  %c = call ptr @for_helper()
  store i32 0, ptr %a
  store i32 1, ptr %a
  br label %loop
loop:
  %again = load i1, ptr %b
  call void @helper(ptr %c)
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define internal void @helper(ptr %p) {
entry:
  br label %loop
loop:
  %again = load i1, ptr %p
  br i1 %again, label %loop, label %exit
exit:
  call void @helper(ptr %p)
  ret void
}

define void @exported(ptr %p) {
  store i32 0, ptr %p
  ret void
}

declare ptr @outside()
declare ptr @in_loop()
declare ptr @for_helper()
