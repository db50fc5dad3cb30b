; The order in which a phi learns its six offsets does not decide whether they are widened.
; RUN: %opt -passes=ferrule-sroa -S %s | FileCheck %s
; RUN: sed '/^  uselistorder/d' %s | %opt -passes=ferrule-sroa -S | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

; CHECK: ret i32 77
define i32 @six_ways(i32 %x) {
  %a = alloca [16 x i32]
  %f = getelementptr i8, ptr %a, i32 60
  store i32 77, ptr %f
  %p0 = getelementptr i8, ptr %a, i32 0
  %p1 = getelementptr i8, ptr %a, i32 4
  %p2 = getelementptr i8, ptr %a, i32 8
  %p3 = getelementptr i8, ptr %a, i32 12
  %p4 = getelementptr i8, ptr %a, i32 16
  %p5 = getelementptr i8, ptr %a, i32 20
  switch i32 %x, label %way0 [ i32 1, label %way1 i32 2, label %way2 i32 3, label %way3 i32 4, label %way4 i32 5, label %way5 ]
way0:
  br label %join
way1:
  br label %join
way2:
  br label %join
way3:
  br label %join
way4:
  br label %join
way5:
  br label %join
join:
  %p = phi ptr [ %p0, %way0 ], [ %p1, %way1 ], [ %p2, %way2 ], [ %p3, %way3 ], [ %p4, %way4 ], [ %p5, %way5 ]
  store volatile i32 1, ptr %p
  %r = load i32, ptr %f
  ret i32 %r
  uselistorder ptr %a, { 6, 5, 4, 3, 2, 1, 0 }
}
