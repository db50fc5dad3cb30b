; A pointer is followed through memory and calls as an unchanged integer, in a vector, and in a struct value.
; RUN: %opt -passes=ferrule-infer-as -mtriple=nvptx64-nvidia-cuda -mcpu=sm_80 -S %s | %python %S/Inputs/expect_spaces.py
@tile = internal addrspace(3) global [64 x i32] poison
@heap = internal addrspace(1) global [64 x i32] zeroinitializer

define internal i64 @same(i64 %handle) {
  ret i64 %handle
}

define void @as_integer(i1 %c) {
  %slots = alloca [2 x i64]
  %second = getelementptr inbounds i8, ptr %slots, i64 8
  %handle = call i64 @same(i64 ptrtoint (ptr addrspacecast (ptr addrspace(3) @tile to ptr) to i64))
  %maybe = select i1 %c, i64 %handle, i64 0
  store i64 %maybe, ptr %slots
  %copied = load i64, ptr %slots
  store i64 %copied, ptr %second
  %back = load i64, ptr %second
  %p = inttoptr i64 %back to ptr
  %far = getelementptr i8, ptr %p, i64 4
  store i16 3, ptr %far
  ret void
}

define void @changed_integers(i1 %c, i64 %n) {
  %s = addrspacecast ptr addrspace(3) @tile to ptr
  %handle = ptrtoint ptr %s to i64
  %other = select i1 %c, i64 %handle, i64 %n
  %p = inttoptr i64 %other to ptr
  store i16 0, ptr %p
  %fixed = select i1 %c, i64 %handle, i64 4096
  %q = inttoptr i64 %fixed to ptr
  store i16 0, ptr %q
  ; This may have the address of another object.
  %slot = alloca ptr
  %strayed = getelementptr i8, ptr %s, i64 %n
  store ptr %strayed, ptr %slot
  %bits = load i64, ptr %slot
  %r = inttoptr i64 %bits to ptr
  store i16 0, ptr %r
  ; An offset in the window is not the flat address.
  %narrow = select i1 %c, i64 ptrtoint (ptr addrspace(3) @tile to i64), i64 0
  %t = inttoptr i64 %narrow to ptr
  store i16 0, ptr %t
  ret void
}

; Each slot's address is let out by an integer that holds it.
define void @escaping_handles(ptr %any, i64 %n) {
  %s = addrspacecast ptr addrspace(3) @tile to ptr
  %compared = alloca ptr
  %exchanged = alloca ptr
  %index = alloca ptr
  store ptr %s, ptr %compared
  store ptr %s, ptr %exchanged
  store ptr %s, ptr %index
  %a = ptrtoint ptr %compared to i64
  %is_same = icmp eq i64 %a, %n
  %b = ptrtoint ptr %exchanged to i64
  %old = atomicrmw xchg ptr %any, i64 %b monotonic
  %c = ptrtoint ptr %index to i64
  %far = getelementptr i8, ptr %any, i64 %c
  %p = load ptr, ptr %compared
  store i16 0, ptr %p
  %q = load ptr, ptr %exchanged
  store i16 0, ptr %q
  %r = load ptr, ptr %index
  store i16 0, ptr %r
  ret void
}

define void @as_vector(i32 %lane) {
  %from = alloca [2 x ptr], align 16
  %to = alloca [2 x ptr], align 16
  %half = insertelement <2 x ptr> poison, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i32 0
  %made = insertelement <2 x ptr> %half, ptr addrspacecast (ptr addrspace(1) @heap to ptr), i32 1
  store <2 x ptr> %made, ptr %from
  %both = load <2 x ptr>, ptr %from
  store <2 x ptr> %both, ptr %to
  %p = load ptr, ptr %to
  store i16 3, ptr %p
  %q = extractelement <2 x ptr> %both, i32 1
  store i16 1, ptr %q
  %r = extractelement <2 x ptr> %both, i32 %lane
  store i16 0, ptr %r
  ret void
}

define internal void @keep({ ptr, i32, ptr } %parts) {
  %slot = extractvalue { ptr, i32, ptr } %parts, 0
  %p = extractvalue { ptr, i32, ptr } %parts, 2
  store ptr %p, ptr %slot
  ret void
}

define void @in_struct(ptr %any) {
  %slot = alloca ptr
  %half = insertvalue { ptr, i32, ptr } poison, ptr %slot, 0
  %parts = insertvalue { ptr, i32, ptr } %half, ptr addrspacecast (ptr addrspace(3) @tile to ptr), 2
  call void @keep({ ptr, i32, ptr } %parts)
  %p = load ptr, ptr %slot
  store i16 3, ptr %p
  %escaping = alloca ptr
  store ptr %p, ptr %escaping
  %boxed = insertvalue { ptr } poison, ptr %escaping, 0
  store { ptr } %boxed, ptr %any
  %q = load ptr, ptr %escaping
  store i16 0, ptr %q
  ret void
}

define internal i64 @fetch(ptr %slot, i1 %c) {
  %loaded = load i64, ptr %slot
  %maybe = select i1 %c, i64 %loaded, i64 0
  ret i64 %maybe
}

; One integer is known for an address only by where it comes from, and the other only by where it goes.
define void @handles_from_either_end(i1 %c) {
  %slot = alloca i64
  %s = addrspacecast ptr addrspace(3) @tile to ptr
  %made = ptrtoint ptr %s to i64
  store i64 %made, ptr %slot
  %taken = call i64 @fetch(ptr %slot, i1 %c)
  %p = inttoptr i64 %taken to ptr
  store i16 3, ptr %p
  ret void
}
