; An assumption about a space lasts until the inference, and what keeps it does not outlast the pipeline.
; DEFINE: %{clean} = --implicit-check-not='call {{.*}}fake.use'
; RUN: %opt -O2 -S %s | FileCheck %s %{clean}
; RUN: %opt -passes='lto<O2>' -S %s | FileCheck %s %{clean}
; RUN: %opt -passes='thinlto<O2>' -S %s | FileCheck %s %{clean}
; RUN: %opt -passes='lto-pre-link<O2>' -S %s | FileCheck %s %{clean}
; RUN: %opt -O2 -ferrule-passes='function(dce),ferrule-infer-as<budget=0>' -S %s | FileCheck %s %{clean}
; RUN: %opt -O2 -ferrule-passes=dce -S %s | FileCheck %s --check-prefix=OFF %{clean}
; RUN: %opt -O2 -ferrule-passes=none -S %s | FileCheck %s --check-prefix=OFF %{clean}
; OFF: store i32 1, ptr %p

; The code generator gets no assumption that LLVM would have dropped. Releasing is not skipped.
; RUN: %if llvm-since-22 %{ %opt -O2 -S %s | FileCheck %s --check-prefix=GONE %}
; RUN: %if llvm-since-22 %{ %opt -passes='ferrule-keep-assumptions,ferrule-keep-assumptions<release>' \
; RUN:   -opt-bisect-limit=1 -S %s | FileCheck %s --check-prefix=OFF %{clean} %}
; GONE-NOT: call {{.*}}llvm.amdgcn.is
; RUN: %if llvm-since-22 %{ %opt -passes=ferrule-keep-assumptions -S %s | FileCheck %s --check-prefix=KEPT %}
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @split(
; CHECK: store i32 1, ptr addrspace(1)
; KEPT: @llvm.fake.use(i1 %shared, i64 [[KEEPER:[0-9]+]])
; KEPT-NEXT: @llvm.fake.use(i1 %private, i64 [[KEEPER]])
; KEPT-NEXT: @llvm.assume(i1 %global)
define void @split(ptr %p) {
  %shared = call i1 @llvm.amdgcn.is.shared(ptr %p)
  %private = call i1 @llvm.amdgcn.is.private(ptr %p)
  %either = or i1 %shared, %private
  %global = xor i1 %either, true
  call void @llvm.assume(i1 %global)
  store i32 1, ptr %p
  ret void
}

declare void @a()
declare void @b()

; LLVM merges these two keepers.
define void @in_both_branches(i1 %c, ptr %p) {
  br i1 %c, label %one, label %other
one:
  %s = call i1 @llvm.amdgcn.is.shared(ptr %p)
  call void @llvm.assume(i1 %s)
  call void @a()
  store i32 2, ptr %p
  ret void
other:
  %t = call i1 @llvm.amdgcn.is.shared(ptr %p)
  call void @llvm.assume(i1 %t)
  call void @b()
  store i32 3, ptr %p
  ret void
}

; A fake use of the program's own stays.
; RUN: %if llvm-since-22 %{ sed 's/^;OWN//' %s | %opt -O2 -S | FileCheck %s --check-prefix=STAYS %}
; STAYS: call {{.*}}fake.use
; KEPT-LABEL: @other_subject(
; KEPT-NOT: call {{.*}}fake.use
define void @other_subject(i1 %anything) {
;OWN call void (...) @llvm.fake.use(i1 %anything)
  call void @llvm.assume(i1 %anything)
  ret void
}
