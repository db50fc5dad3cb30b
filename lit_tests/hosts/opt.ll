; The passes behave under opt as LLVM's own do.

; RUN: %opt -passes='ferrule-infer-as<budget=7;flat=0>,function(ferrule-infer-as-local)' -print-pipeline-passes \
; RUN:   -disable-output %s | FileCheck %s -check-prefix=PIPELINE
; PIPELINE: ferrule-infer-as<flat=0;budget=7>,function(ferrule-infer-as-local)

; RUN: not %opt -passes='ferrule-infer-as<flta=0>' -disable-output %s 2>&1 | FileCheck %s -check-prefix=WRONG
; WRONG: ferrule-infer-as: invalid parameter 'flta=0'; expected flat=N {{.*}}, budget=N
; WRONG-NOT: Stack dump

; RUN: %opt -passes='function(ferrule-infer-as-local),ferrule-infer-as' -time-passes -disable-output %s 2>&1 \
; RUN:   | FileCheck %s -check-prefix=TIME
; TIME-DAG: ferrule-infer-as-local{{$}}
; TIME-DAG: ferrule-infer-as{{$}}

; RUN: %opt -passes='function(ferrule-infer-as-local),ferrule-infer-as' -print-after=ferrule-infer-as -disable-output \
; RUN:   %s 2>&1 | FileCheck %s -check-prefix=PRINT -implicit-check-not='IR Dump'
; PRINT: IR Dump After ferrule-infer-as on [module]

; RUN: %opt -passes=ferrule-infer-as-local -opt-bisect-limit=0 -S %s 2>&1 | FileCheck %s -check-prefixes=BISECT,OFF
; BISECT: NOT running pass (1) ferrule-infer-as-local on f

; RUN: %opt -passes=ferrule-infer-as -pass-remarks=ferrule -pass-remarks-output=%t -S %s 2>&1 \
; RUN:   | FileCheck %s -check-prefixes=REMARK,ON
; RUN: FileCheck %s -check-prefix=RECORD < %t
; REMARK: remark: {{.*}} generic access became a write to LDS memory
; RECORD: Pass: ferrule-infer-as
; RECORD-NEXT: Name: Narrowed

; The dominator tree survives an edit, and everything survives a run that makes none.
; DEFINE: %{analyses} = require<domtree>,require<scalar-evolution>
; RUN: %opt -passes='function(%{analyses}),ferrule-infer-as,function(%{analyses},ferrule-infer-as-local,%{analyses})' \
; RUN:   -debug-pass-manager -disable-output %s 2>&1 | FileCheck %s -check-prefix=KEPT \
; RUN:   -implicit-check-not='Running analysis: DominatorTreeAnalysis on f' \
; RUN:   -implicit-check-not='Running analysis: ScalarEvolutionAnalysis on f'
; KEPT: Running analysis: DominatorTreeAnalysis on f
; KEPT: Running analysis: ScalarEvolutionAnalysis on f
; KEPT: Running pass: ferrule-infer-as on
; KEPT: Running analysis: ScalarEvolutionAnalysis on f

; ON: store i8 0, ptr addrspace(3)
; ON: store i8 1, ptr %f
; OFF: store i8 0, ptr %f
target triple = "amdgcn-amd-amdhsa"

define void @f(ptr addrspace(3) %a) {
  %f = addrspacecast ptr addrspace(3) %a to ptr
  store i8 0, ptr %f
  ret void
}

define void @unoptimised(ptr addrspace(3) %a) noinline optnone {
  %f = addrspacecast ptr addrspace(3) %a to ptr
  store i8 1, ptr %f
  ret void
}
