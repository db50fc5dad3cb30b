; The debugger is never shown the stale bytes of an object.
; RUN: %opt -passes='ferrule-sroa<no-inline>' -S %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"
@sink = global i32 0

; The pointer leads to bytes that the callee no longer keeps up to date, and so does one derived from it.
; CHECK-LABEL: @bump.sroa(ptr %p, i32 %{{[0-9]+}}) !dbg
; CHECK-NOT: #dbg_value(ptr %{{p|q}}
; CHECK: #dbg_value(ptr poison
; CHECK-NOT: #dbg_value(ptr %{{p|q}}
; CHECK: ret
define internal void @bump(ptr %p) !dbg !3 {
  #dbg_value(ptr %p, !4, !DIExpression(), !5)
  %q = getelementptr i8, ptr %p, i32 4
  #dbg_value(ptr %q, !4, !DIExpression(), !5)
  %u = load volatile i32, ptr %q
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  ret void
}
define i32 @caller(i32 %x) {
  %a = alloca [2 x i32]
  store i32 %x, ptr %a
  call void @bump(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}

; The variable follows the field that leaves memory.
; CHECK-LABEL: @split(
; CHECK-NOT: #dbg_declare
; CHECK: #dbg_value(i32 %x, !{{[0-9]+}}, !DIExpression(DW_OP_LLVM_fragment, 64, 32)
define i32 @split(i32 %x) !dbg !6 {
  %a = alloca [3 x i32]
  #dbg_declare(ptr %a, !7, !DIExpression(), !8)
  %f = getelementptr i8, ptr %a, i32 8
  store i32 %x, ptr %f
  %i = and i32 %x, 1
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  store volatile i32 2, ptr %p
  %r = load i32, ptr %f
  ret i32 %r
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "bump", type: !DISubroutineType(types: !{}), unit: !0, spFlags: DISPFlagDefinition)
!4 = !DILocalVariable(name: "p", scope: !3, type: !DIBasicType(name: "pointer", size: 64))
!5 = !DILocation(line: 1, scope: !3)
!6 = distinct !DISubprogram(name: "split", type: !DISubroutineType(types: !{}), unit: !0, spFlags: DISPFlagDefinition)
!7 = !DILocalVariable(name: "a", scope: !6, type: !DIBasicType(name: "state", size: 96))
!8 = !DILocation(line: 2, scope: !6)
