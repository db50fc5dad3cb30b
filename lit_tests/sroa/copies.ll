; Calls with the same private parameters share a copy, if it frees enough and the budget allows.
; RUN: %opt -passes='ferrule-sroa<no-inline>' -S %s -o %t && FileCheck %s < %t
; RUN: %same %s %t
target triple = "nvptx64-nvidia-cuda"
; RUN: %opt -passes='ferrule-sroa<no-inline;budget=0>' -S %s | FileCheck %s --check-prefix=NONE
; RUN: %opt -passes='ferrule-sroa<no-inline;budget=4>' -S %s | FileCheck %s --check-prefix=NONE
; RUN: %opt -passes='ferrule-sroa<no-inline;budget=5>' -S %s | FileCheck %s --check-prefix=ONE
; A second run does not spend the budget again.
; RUN: %opt -passes='ferrule-sroa<no-inline;budget=5>,ferrule-sroa<no-inline;budget=5>' -S %s \
; RUN:   | FileCheck %s --check-prefix=ONE
@cell = global i32 1
@other = global i32 2

define void @add(ptr %p, ptr %q) {
  %v = load i32, ptr %p
  %w = load i32, ptr %q
  %r = add i32 %v, %w
  store i32 %r, ptr %p
  ret void
}

; The calls that gain most get the first copy.
; NONE-LABEL: @groups(
; NONE-COUNT-4: call void @add(
; ONE-LABEL: @groups(
; ONE-COUNT-2: call { i32 } @add.sroa(i32
; ONE-COUNT-2: call void @add(
; CHECK-LABEL: define i32 @groups(
; CHECK-NOT: alloca
; CHECK: call { i32 } [[BOTH:@add.sroa[.0-9]*]](i32 %x, i32 5)
; CHECK: call { i32 } [[BOTH]](i32 5,
; CHECK: call void @add.sroa{{.*}}(ptr {{.*}}@cell, i32
; CHECK: call void @add(ptr {{.*}}@cell, ptr {{.*}}@other)
define i32 @groups(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %b = alloca i32
  store i32 5, ptr %b
  store i32 1, ptr @cell
  call void @add(ptr %a, ptr %b)
  call void @add(ptr %b, ptr %a)
  call void @add(ptr @cell, ptr %b)
  call void @add(ptr @cell, ptr @other)
  %r = load i32, ptr @cell
  ret i32 %r
}

; What is private in all calls needs no copy.
; NONE-LABEL: @in_common(
; NONE-COUNT-2: call { i32 } @subtract.sroa(ptr
define internal void @subtract(ptr %p, ptr %q) {
  %v = load i32, ptr %p
  %w = load i32, ptr %q
  %r = sub i32 %v, %w
  store i32 %r, ptr %p
  ret void
}
; CHECK-LABEL: define i32 @in_common(
; CHECK-NEXT: @subtract.sroa{{.*}}(i32 %x, i32 5)
; CHECK: @subtract.sroa{{.*}}(ptr {{.*}}@other, i32
define i32 @in_common(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %b = alloca i32
  store i32 5, ptr %b
  call void @subtract(ptr %a, ptr %b)
  call void @subtract(ptr %a, ptr @other)
  %r = load i32, ptr %a
  ret i32 %r
}

; One access pays for eight instructions.
define i32 @eight(ptr %p) {
  %v = load i32, ptr %p
  %v1 = mul i32 %v, %v
  %v2 = mul i32 %v1, %v1
  %v3 = mul i32 %v2, %v2
  %v4 = mul i32 %v3, %v3
  %v5 = mul i32 %v4, %v4
  %r = mul i32 %v5, %v5
  ret i32 %r
}
; CHECK-LABEL: define i32 @worth_a_copy(
; CHECK-NEXT: @eight.sroa(i32 %x)
define i32 @worth_a_copy(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %r = call i32 @eight(ptr %a)
  ret i32 %r
}

; It does not pay for nine.
define i32 @nine(ptr %p) {
  %v = load i32, ptr %p
  %v1 = mul i32 %v, %v
  %v2 = mul i32 %v1, %v1
  %v3 = mul i32 %v2, %v2
  %v4 = mul i32 %v3, %v3
  %v5 = mul i32 %v4, %v4
  %v6 = mul i32 %v5, %v5
  %r = mul i32 %v6, %v6
  ret i32 %r
}
; CHECK-LABEL: define i32 @too_large(
; CHECK: @nine(ptr %a)
define i32 @too_large(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %r = call i32 @nine(ptr %a)
  ret i32 %r
}

; An object that stays in memory anyway gains nothing from a copy.
define void @churn(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
; CHECK-LABEL: define i32 @in_memory(
; CHECK: @churn(ptr %a,
define i32 @in_memory(i32 %x) {
  %a = alloca [2 x i32]
  call void @llvm.memset(ptr %a, i8 1, i32 8, i1 false)
  call void @churn(ptr %a, i32 3)
  %i = and i32 %x, 1
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  %r = load i32, ptr %p
  ret i32 %r
}

; This function may exist only once.
define void @unique(ptr %p) noduplicate {
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  ret void
}
; CHECK-LABEL: define i32 @not_copied(
; CHECK: @unique(ptr %a)
define i32 @not_copied(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  call void @unique(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}

; The copy of a link calls the copy of its callee, and the original the original.
define void @leaf(ptr %p) {
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  ret void
}
; CHECK-LABEL: define void @link(
; CHECK-NEXT: call void @leaf(ptr %p)
define void @link(ptr %p) {
  call void @leaf(ptr %p)
  ret void
}
; CHECK-LABEL: define i32 @chain(
; CHECK-NEXT: @link.sroa(i32 %x)
define i32 @chain(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  call void @link(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}
