; A load from a constant table has what the entries that its index can reach have in common.
; RUN: %opt -passes='print<ferrule-values>' -disable-output %s 2>&1 | FileCheck %s
; RUN: %opt -passes='print<ferrule-values>' -data-layout=E -disable-output %s 2>&1 | FileCheck %s --check-prefix=BIG

@words = constant [4 x i16] [i16 2, i16 6, i16 260, i16 1000]
@pairs = constant [3 x { i32, i32, i32 }] [{ i32, i32, i32 } { i32 900, i32 1, i32 900 },
  { i32, i32, i32 } { i32 900, i32 5, i32 900 }, { i32, i32, i32 } { i32 900, i32 2, i32 900 }]
@rows = constant [2 x [2 x i8]] [[2 x i8] zeroinitializer, [2 x i8] c"\01\03"]
@holes = constant [3 x i8] [i8 1, i8 2, i8 undef]
@padded = constant [2 x { i8, i16 }] [{ i8, i16 } { i8 1, i16 2 }, { i8, i16 } { i8 1, i16 2 }]
@pointers = constant [2 x i64] [i64 1, i64 ptrtoint (ptr @words to i64)]
@writable = global [2 x i8] c"\01\02"
@replaceable = weak constant [2 x i8] c"\01\02"
@long = constant [4097 x i8] zeroinitializer

; CHECK-LABEL: function @known
; CHECK: %any is in [2, 1000] with bits 0x11 clear
; BIG: %any is unknown
; CHECK: %first.two is in [2, 6]
; CHECK: %bytes is in [0, 6]
; CHECK: %field is in [1, 5]
; CHECK: %nested is in [0, 3]
; CHECK: %defined is in [1, 2]
; CHECK: %outside is poison or never computed
define void @known(i64 %i, i64 %j, i1 %bit) {
  %p = getelementptr i16, ptr @words, i64 %i
  %any = load i16, ptr %p
  %low = zext i1 %bit to i32
  %q = getelementptr i16, ptr @words, i32 %low
  %first.two = load i16, ptr %q
  %few = and i64 %i, 3
  %r = getelementptr i8, ptr @words, i64 %few
  %bytes = load i8, ptr %r
  %s = getelementptr inbounds { i32, i32, i32 }, ptr @pairs, i64 %i, i32 1
  %field = load i32, ptr %s
  %row = getelementptr inbounds [2 x i8], ptr @rows, i64 %i
  %t = getelementptr inbounds i8, ptr %row, i64 %j
  %nested = load i8, ptr %t
  %u = getelementptr i8, ptr @holes, i32 %low
  %defined = load i8, ptr %u
  %far = add i32 %low, 4
  %v = getelementptr i16, ptr @words, i32 %far
  %outside = load i16, ptr %v
  ret void
}

; Without `inbounds`, a large index wraps round to any field.
; CHECK-LABEL: function @unknown
; CHECK: %wrapped is in [1, 900]
; CHECK: %undefined is unknown
; CHECK: %padding is unknown
; CHECK: %address is unknown
; CHECK: %written is unknown
; CHECK: %replaced is unknown
; CHECK: %volatile is unknown
; CHECK: %too.many is unknown
define void @unknown(i64 %i) {
  %p = getelementptr { i32, i32, i32 }, ptr @pairs, i64 %i, i32 1
  %wrapped = load i32, ptr %p
  %q = getelementptr i8, ptr @holes, i64 %i
  %undefined = load i8, ptr %q
  %r = getelementptr i16, ptr @padded, i64 %i
  %padding = load i16, ptr %r
  %s = getelementptr i64, ptr @pointers, i64 %i
  %address = load i64, ptr %s
  %t = getelementptr i8, ptr @writable, i64 %i
  %written = load i8, ptr %t
  %u = getelementptr i8, ptr @replaceable, i64 %i
  %replaced = load i8, ptr %u
  %v = getelementptr i16, ptr @words, i64 %i
  %volatile = load volatile i16, ptr %v
  %w = getelementptr i8, ptr @long, i64 %i
  %too.many = load i8, ptr %w
  ret void
}
