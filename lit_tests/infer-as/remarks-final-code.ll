; No remark is about an access that the code generator narrows, or that is never run. llc has the last word.
; RUN: %opt -passes=ferrule-infer-as,globaldce -pass-remarks-missed=ferrule %s -o %t.bc 2>&1 \
; RUN:   | FileCheck %s --implicit-check-not=remark:
; LLVM 20 copies a written parameter with generic stores to the frame, which are no accesses of the IR.
; RUN: llc -mcpu=sm_80 %t.bc -o - | grep -v 'st\..*\[%%SP' \
; RUN:   | FileCheck %s --check-prefix=PTX --implicit-check-not='{{(ld|st)\.[bsuf][0-9]}}'
; CHECK: remark: {{.*}} 1 access stays generic: the pointer comes from `take`
; PTX: {{st\.[bu]16}}
target triple = "nvptx64-nvidia-cuda"
@in_no_space = global [8 x i32] zeroinitializer

define ptx_kernel void @k(ptr byval({ ptr, i64, i32 }) align 8 %s, ptr byval([4 x i32]) align 4 %written, i64 %i) {
  %p = load ptr, ptr %s
  %second = getelementptr inbounds i8, ptr %s, i64 8
  %address = load i64, ptr %second
  %q = inttoptr i64 %address to ptr
  %third = getelementptr inbounds i8, ptr %s, i64 16
  %n = load i32, ptr %third
  %element = getelementptr inbounds i32, ptr %written, i64 %i
  store i32 %n, ptr %element
  %m = load i32, ptr %written
  store i32 %m, ptr %p
  store i32 %n, ptr %q
  %entry = getelementptr inbounds i32, ptr @in_no_space, i64 %i
  store i32 %n, ptr %entry
  %unknown = call ptr @take()
  store i16 1, ptr %unknown
  ret void
}

define internal void @dead(ptr %p) {
  store i32 0, ptr %p
  ret void
}

declare ptr @take()
