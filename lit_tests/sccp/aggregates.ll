; Each field of a small struct has a fact of its own, which says nothing of the others or of the whole.
; RUN: %opt -passes=ferrule-ipsccp -S %s | FileCheck %s
@table = constant { i32, i32 } { i32 1, i32 2 }
declare void @use(...)

; CHECK-LABEL: @fields(
; CHECK: @use({ i32, i32 } %half, { i32, i32 } { i32 1, i32 2 }, i32 1, i32 %second)
define void @fields({ i32, i32 } %s) {
  %half = insertvalue { i32, i32 } %s, i32 1, 0
  %whole = insertvalue { i32, i32 } %half, i32 2, 1
  %first = extractvalue { i32, i32 } %half, 0
  %second = extractvalue { i32, i32 } %half, 1
  call void (...) @use({ i32, i32 } %half, { i32, i32 } %whole, i32 %first, i32 %second)
  ret void
}

; A struct is not its first field.
; CHECK-LABEL: @as_one_operand(
; CHECK: @use([1 x { i32, i32 }] %array, i32 %frozen.second, i32 %inner.second)
define void @as_one_operand(i32 %x) {
  %s = insertvalue { i32, i32 } { i32 1, i32 2 }, i32 %x, 1
  %array = insertvalue [1 x { i32, i32 }] zeroinitializer, { i32, i32 } %s, 0
  %frozen = freeze { i32, i32 } %s
  %frozen.second = extractvalue { i32, i32 } %frozen, 1
  %outer = insertvalue { { i32, i32 }, i32 } zeroinitializer, { i32, i32 } %s, 0
  %inner = extractvalue { { i32, i32 }, i32 } %outer, 0
  %inner.second = extractvalue { i32, i32 } %inner, 1
  call void (...) @use([1 x { i32, i32 }] %array, i32 %frozen.second, i32 %inner.second)
  ret void
}

; A field of a field is not the field, and a struct's second field is not the node after it.
; CHECK-LABEL: @nested(
; CHECK: @use(i32 %deep, i32 {{%second|4}}, i32 {{%kept|2}}, i32 %loaded.second)
define void @nested(i32 %x, ptr %p) {
  %outer = insertvalue { { i32, i32 }, i32 } { { i32, i32 } { i32 3, i32 4 }, i32 5 }, i32 %x, 1
  %inner = extractvalue { { i32, i32 }, i32 } %outer, 0
  %seven = add i32 3, 4
  %second = extractvalue { i32, i32 } %inner, 1
  %changed = insertvalue { { i32, i32 }, i32 } %outer, i32 %x, 0, 1
  %deep = extractvalue { { i32, i32 }, i32 } %changed, 0, 1
  %part = insertvalue { [2 x i32], i32 } { [2 x i32] [i32 1, i32 2], i32 0 }, i32 9, 0, 0
  %array = extractvalue { [2 x i32], i32 } %part, 0
  %kept = extractvalue [2 x i32] %array, 1
  %at = getelementptr i8, ptr @table, i32 %x
  %loaded = load { i32, i32 }, ptr %at
  %eight = add i32 4, 4
  %loaded.second = extractvalue { i32, i32 } %loaded, 1
  call void (...) @use(i32 %deep, i32 %second, i32 %kept, i32 %loaded.second)
  ret void
}

; An array has one fact for all its elements.
; CHECK-LABEL: @arrays(
; CHECK: @use(i32 2, i32 %unknown)
define void @arrays(i32 %x) {
  %known = insertvalue [2 x i32] [i32 1, i32 1], i32 2, 1
  %two = extractvalue [2 x i32] %known, 1
  %other = insertvalue [2 x i32] %known, i32 %x, 1
  %unknown = extractvalue [2 x i32] %other, 1
  call void (...) @use(i32 %two, i32 %unknown)
  ret void
}

; CHECK-LABEL: @merged(
; CHECK: @use(i32 1, i32 %chosen.second, i32 1, i32 %phi.second)
define void @merged(i1 %c) {
entry:
  %chosen = select i1 %c, { i32, i32 } { i32 1, i32 2 }, { i32, i32 } { i32 1, i32 3 }
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %phi = phi { i32, i32 } [ { i32 1, i32 2 }, %entry ], [ { i32 1, i32 3 }, %side ]
  %chosen.first = extractvalue { i32, i32 } %chosen, 0
  %chosen.second = extractvalue { i32, i32 } %chosen, 1
  %phi.first = extractvalue { i32, i32 } %phi, 0
  %phi.second = extractvalue { i32, i32 } %phi, 1
  call void (...) @use(i32 %chosen.first, i32 %chosen.second, i32 %phi.first, i32 %phi.second)
  ret void
}

; A field's range is no attribute of the struct.
; CHECK: define internal { i32, i32 } @passed({ i32, i32 } %s)
define internal { i32, i32 } @passed({ i32, i32 } %s) {
  ret { i32, i32 } %s
}

; CHECK-LABEL: @passes(
; CHECK: @use(i32 %first, i32 7)
define void @passes() {
  call { i32, i32 } @passed({ i32, i32 } { i32 1, i32 7 })
  %s = call { i32, i32 } @passed({ i32, i32 } { i32 2, i32 7 })
  %first = extractvalue { i32, i32 } %s, 0
  %second = extractvalue { i32, i32 } %s, 1
  call void (...) @use(i32 %first, i32 %second)
  ret void
}

; Not every type has fields, or constants to put in.
; CHECK-LABEL: @no_data(
; CHECK: @use({} %empty, target("a") %chosen, i32 %field)
define void @no_data(i1 %c, {} %e, target("a") %t, { target("a"), i32 } %s) {
  %empty = select i1 %c, {} %e, {} zeroinitializer
  %chosen = select i1 true, target("a") %t, target("a") poison
  %field = extractvalue { target("a"), i32 } %s, 1
  call void (...) @use({} %empty, target("a") %chosen, i32 %field)
  ret void
}
