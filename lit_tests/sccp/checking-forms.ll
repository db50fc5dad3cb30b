; The checking mode leaves valid IR whatever the program holds, and puts in the constants that were choices.
; RUN: %opt -passes='ferrule-ipsccp<check>' -S %s | FileCheck %s
declare void @use(...)
declare i32 @personality(...)

; CHECK-LABEL: @swift(
; CHECK-NOT: ptrtoint
; CHECK: ret void
define void @swift(ptr swifterror nonnull %given) {
  %error = alloca swifterror ptr
  store ptr null, ptr %error
  ret void
}

define range(i32 0, 9) i32 @forwards(i32 %n) {
  %r = musttail call range(i32 0, 9) i32 @forwards(i32 %n)
  ret i32 %r
}

define i32 @forwards_and_drops(i32 %n) {
  %r = musttail call i32 @forwards(i32 %n)
  ret i32 poison
}

define i32 @leaves() {
  %r = call range(i32 0, 9) i32 (...) @llvm.experimental.deoptimize.i32() [ "deopt"() ]
  ret i32 %r
}

; CHECK-LABEL: @choices(
; CHECK: @use(i1 true, float 0.000000e+00, i32 5)
define internal void @choices(i32 %n, float %x, i1 %c) {
  %known = call i1 @llvm.is.constant.i32(i32 %n)
  %zero = fmul nnan nsz float %x, 0.0
  %maybe = select i1 %c, i32 5, i32 poison
  %frozen = freeze i32 %maybe
  call void (...) @use(i1 %known, float %zero, i32 %frozen)
  ret void
}

; CHECK-LABEL: @vectors(
; CHECK-NOT: @ferrule_check
; CHECK: ret void
define internal void @vectors(<2 x i32> %partly_undefined, <200000 x i64> %long) {
  ret void
}

; CHECK-LABEL: @funclets(
; CHECK-NOT: @ferrule_check
; CHECK: {{^}}}
define void @funclets(i8 %n) personality ptr @personality {
  invoke void (...) @use() to label %done unwind label %cleanup
cleanup:
  %pad = cleanuppad within none []
  %wide = zext i8 %n to i32
  call void (...) @use(i32 %wide) [ "funclet"(token %pad) ]
  cleanupret from %pad unwind to caller
done:
  ret void
}

; CHECK-LABEL: @caller(
; CHECK: call void @ferrule_check({{.*}}), !dbg
define void @caller(float %x, i1 %c, i8 range(i8 0, 9) %digit) !dbg !3 {
  call void @choices(i32 1, float %x, i1 %c)
  call void @vectors(<2 x i32> <i32 1, i32 undef>, <200000 x i64> zeroinitializer)
  ret void
}

; CHECK-LABEL: define void @ferrule_check(
; CHECK-NOT: @ferrule_check(
define void @ferrule_check(i32 %holds, i32 %number) !dbg !4 {
  %bit = and i32 %holds, 1
  call void @report(i32 %bit)
  ret void
}

define internal void @report(i32 %bit) {
  call void (...) @use(i32 %bit)
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "caller", file: !1, type: !5, unit: !0, spFlags: DISPFlagDefinition)
!4 = distinct !DISubprogram(name: "ferrule_check", file: !1, type: !5, unit: !0, spFlags: DISPFlagDefinition)
!5 = !DISubroutineType(types: !{})
