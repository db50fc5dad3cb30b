; A function that may exist only once is not copied, and is not made internal, which leaves a copy in each module.
; RUN: %opt -passes=ferrule-infer-as -S %s | FileCheck %s -implicit-check-not=.as.
; RUN: sed 's/^target triple.*/& module asm ".macro mov.u32 a, b; here: .endm"/' %s | %opt -passes=ferrule-infer-as -S \
; RUN:   | FileCheck %s -check-prefix=MACROS -implicit-check-not=@instructions.as
; MACROS: @empty.as.1(
target triple = "nvptx64-nvidia-cuda"
$group = comdat any
@counter = internal addrspace(1) global i32 0, comdat($group)
@label = addrspace(1) global ptr blockaddress(@block_address, %there)

define void @storage(ptr %p) {
  call void asm sideeffect "{ .shared .b32 cell; }", ""()
  store i32 0, ptr %p
  ret void
}

; CHECK: define linkonce_odr void @inline(ptr %p)
define linkonce_odr void @inline(ptr %p) {
  call void asm sideeffect "once:", ""()
  store i32 0, ptr %p
  ret void
}

define void @marked(ptr %p) noduplicate {
  store i32 0, ptr %p
  ret void
}

define void @prefix(ptr %p) prefix i32 7 {
  store i32 0, ptr %p
  ret void
}

; CHECK: define internal void @prologue(ptr %p)
define internal void @prologue(ptr %p) prologue i8 144 {
  store i32 0, ptr %p
  ret void
}

define linkonce_odr void @group(ptr %p) comdat {
  store i32 0, ptr %p
  store i32 1, ptr addrspace(1) @counter
  ret void
}

define void @block_address(ptr %p) {
  br label %there
there:
  store i32 0, ptr %p
  ret void
}

define void @frame(ptr %p) {
  %cell = alloca i32
  call void (...) @llvm.localescape(ptr %cell)
  store i32 0, ptr %p
  ret void
}

define void @instructions(ptr %p) {
  %lane = call i32 asm "mov.u32 $0, %laneid;", "=r"()
  store i32 %lane, ptr %p
  ret void
}

define void @empty(ptr %p) {
  call void asm sideeffect "", "~{memory}"()
  store i32 0, ptr %p
  ret void
}

; CHECK: call void @instructions.as.1(
; CHECK: call void @empty.as.1(
; CHECK-COUNT-2: define internal void @{{instructions|empty}}.as.1(
define void @caller(ptr addrspace(1) %buffer) {
  %out = addrspacecast ptr addrspace(1) %buffer to ptr
  call void @storage(ptr %out)
  call void @inline(ptr %out)
  call void @marked(ptr %out)
  call void @prefix(ptr %out)
  call void @prologue(ptr %out)
  call void @group(ptr %out)
  call void @block_address(ptr %out)
  call void @frame(ptr %out)
  call void @instructions(ptr %out)
  call void @empty(ptr %out)
  ret void
}
