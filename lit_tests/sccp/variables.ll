; A variable is followed only if plain loads and stores of its own type are all that reach it.
; RUN: %opt -passes=ferrule-ipsccp -S %s | FileCheck %s -implicit-check-not=@plain
declare void @use(...)

@plain = internal global i32 1
@exported = global i32 1
@set_by_loader = internal externally_initialized global i32 1
@device = internal global i32 1
@escapes = internal global ptr null
@passed = internal global i32 1
@read_as_float = internal global i32 1
@written_in_part = internal global i32 257
@exchanged = internal global i32 1
@written_unseen = internal global i32 1
@pair = internal global { i32, i32 } { i32 1, i32 2 }
@changes = internal global i32 1
@flag = internal global i32 1
@own = thread_local global i32 0
@published = internal global ptr undef

; CHECK-LABEL: @never_changes(
; CHECK-NEXT: ret i32 1
define i32 @never_changes() {
  store i32 1, ptr @plain
  %v = load i32, ptr @plain
  ret i32 %v
}

; Code that is not in this module may write these.
; CHECK-LABEL: @written_outside(
; CHECK: @use(i32 %exported, i32 %loader, i32 %device, i32 %passed)
define void @written_outside() {
  call void (...) @use(ptr @passed)
  %exported = load i32, ptr @exported
  %loader = load i32, ptr @set_by_loader
  %device = load volatile i32, ptr @device
  %passed = load i32, ptr @passed
  call void (...) @use(i32 %exported, i32 %loader, i32 %device, i32 %passed)
  ret void
}

; The store has the variable's type, but stores its address.
; CHECK-LABEL: @address_is_stored(
; CHECK-NEXT: store ptr @escapes, ptr %out
; CHECK: ret ptr %v
define ptr @address_is_stored(ptr %out) {
  store ptr @escapes, ptr %out
  %v = load ptr, ptr @escapes
  ret ptr %v
}

; CHECK-LABEL: @other_types(
; CHECK-NEXT: store i8 1, ptr @written_in_part
; CHECK: @use(float %float, i32 %whole, { i32, i32 } %pair)
define void @other_types() {
  store i8 1, ptr @written_in_part
  store { i32, i32 } { i32 3, i32 4 }, ptr @pair
  %float = load float, ptr @read_as_float
  %whole = load i32, ptr @written_in_part
  %pair = load { i32, i32 }, ptr @pair
  call void (...) @use(float %float, i32 %whole, { i32, i32 } %pair)
  ret void
}

define void @unseen() noinline optnone {
  store i32 2, ptr @written_unseen
  ret void
}

; CHECK-LABEL: @other_writers(
; CHECK: store i32 2, ptr @changes
; CHECK: @use(i32 %exchanged, i32 %unseen, i32 %changes)
define void @other_writers() {
  %exchanged = load i32, ptr @exchanged
  %unseen = load i32, ptr @written_unseen
  %changes = load i32, ptr @changes
  atomicrmw xchg ptr @exchanged, i32 2 monotonic
  store i32 2, ptr @changes
  call void (...) @use(i32 %exchanged, i32 %unseen, i32 %changes)
  ret void
}

; The store changes nothing, but it orders other accesses.
; CHECK-LABEL: @releases(
; CHECK-NEXT: store atomic i32 1, ptr @flag release
define void @releases() {
  store atomic i32 1, ptr @flag release, align 4
  ret void
}

define void @publishes() {
  store ptr @own, ptr @published
  ret void
}

; In another thread, @own is another address.
; CHECK-LABEL: @reads_published(
; CHECK: ret ptr %v
define ptr @reads_published() {
  %v = load ptr, ptr @published
  ret ptr %v
}
