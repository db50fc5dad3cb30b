; Masked and odd-sized accesses give the source's values, and touch only its bytes. No block has an empty mask.
; RUN: opt -S %s -o %t.ll
; RUN: %opt -mtriple=hexagon -mattr=+hvxv67,+hvx-length128b -passes=ferrule-hvx-align -S %s -o %t.after.ll
; RUN: %python %S/Inputs/compare.py %t.ll %t.after.ll

; None is left for the code generator to widen.
; RUN: not grep -E 'align 1\b|@llvm.masked.*, i32 1, <[0-9]+ x i1>' %t.after.ll

define void @any_mask(ptr noalias %d, ptr noalias %a, <48 x i1> %mask) {
entry:
  %x = call <48 x i32> @llvm.masked.load(ptr %a, i32 1, <48 x i1> %mask, <48 x i32> splat (i32 9))
  store <48 x i32> %x, ptr %d, align 1
  ret void
}

define void @few_lanes(ptr noalias %d, ptr noalias %a, i32 %n) {
entry:
  %from = call <128 x i1> @llvm.get.active.lane.mask(i32 0, i32 %n)
  %to = call <128 x i1> @llvm.get.active.lane.mask(i32 2, i32 %n)
  %mask = xor <128 x i1> %from, %to
  %x = call <128 x i8> @llvm.masked.load(ptr %a, i32 1, <128 x i1> %mask, <128 x i8> splat (i8 9))
  call void @llvm.masked.store(<128 x i8> %x, ptr %d, i32 1, <128 x i1> %mask)
  ret void
}

define void @tail(ptr noalias %d, ptr noalias %a, i32 %i, i32 %n) {
entry:
  %mask = call <64 x i1> @llvm.get.active.lane.mask(i32 %i, i32 %n)
  %x = call <64 x i32> @llvm.masked.load(ptr %a, i32 1, <64 x i1> %mask, <64 x i32> splat (i32 9))
  call void @llvm.masked.store(<64 x i32> %x, ptr %d, i32 1, <64 x i1> %mask)
  ret void
}

define void @aligned_tail(ptr noalias align 128 %d, ptr noalias align 128 %a, i32 %n) {
entry:
  %mask = call <64 x i1> @llvm.get.active.lane.mask(i32 0, i32 %n)
  %x = call <64 x i32> @llvm.masked.load(ptr %a, i32 1, <64 x i1> %mask, <64 x i32> splat (i32 9))
  call void @llvm.masked.store(<64 x i32> %x, ptr %d, i32 1, <64 x i1> %mask)
  ret void
}

; The count's low word is zero.
define void @long_count(ptr noalias %d, ptr noalias %a, i32 %n) {
entry:
  %low = zext i32 %n to i64
  %count = shl i64 %low, 32
  %mask = call <32 x i1> @llvm.get.active.lane.mask(i64 0, i64 %count)
  %x = call <32 x i32> @llvm.masked.load(ptr %a, i32 1, <32 x i1> %mask, <32 x i32> splat (i32 9))
  call void @llvm.masked.store(<32 x i32> %x, ptr %d, i32 1, <32 x i1> %mask)
  ret void
}

define void @below(ptr noalias %d, ptr noalias %a, i32 %n) {
entry:
  %one = insertelement <12 x i32> poison, i32 %n, i32 0
  %all = shufflevector <12 x i32> %one, <12 x i32> poison, <12 x i32> zeroinitializer
  %mask = icmp ult <12 x i32>
    <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11>, %all
  %x = call <12 x i32> @llvm.masked.load(ptr %a, i32 1, <12 x i1> %mask, <12 x i32> splat (i32 9))
  call void @llvm.masked.store(<12 x i32> %x, ptr %d, i32 1, <12 x i1> %mask)
  ret void
}

define void @below_swapped(ptr noalias %d, ptr noalias %a, i32 %n) {
entry:
  %one = insertelement <12 x i32> poison, i32 %n, i32 0
  %all = shufflevector <12 x i32> %one, <12 x i32> poison, <12 x i32> zeroinitializer
  %mask = icmp ugt <12 x i32> %all,
    <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11>
  %x = call <12 x i32> @llvm.masked.load(ptr %a, i32 1, <12 x i1> %mask, <12 x i32> splat (i32 9))
  call void @llvm.masked.store(<12 x i32> %x, ptr %d, i32 1, <12 x i1> %mask)
  ret void
}

; These two masks do not start at the first lane.
define void @above(ptr noalias %d, ptr noalias %a, i32 %n) {
entry:
  %one = insertelement <12 x i32> poison, i32 %n, i32 0
  %all = shufflevector <12 x i32> %one, <12 x i32> poison, <12 x i32> zeroinitializer
  %mask = icmp ugt <12 x i32>
    <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11>, %all
  %x = call <12 x i32> @llvm.masked.load(ptr %a, i32 1, <12 x i1> %mask, <12 x i32> splat (i32 9))
  call void @llvm.masked.store(<12 x i32> %x, ptr %d, i32 1, <12 x i1> %mask)
  ret void
}

define void @counts_down(ptr noalias %d, ptr noalias %a, i32 %n) {
entry:
  %one = insertelement <12 x i32> poison, i32 %n, i32 0
  %all = shufflevector <12 x i32> %one, <12 x i32> poison, <12 x i32> zeroinitializer
  %mask = icmp ult <12 x i32>
    <i32 40, i32 40, i32 40, i32 40, i32 7, i32 6, i32 5, i32 4, i32 3, i32 2, i32 1, i32 0>, %all
  %x = call <12 x i32> @llvm.masked.load(ptr %a, i32 1, <12 x i1> %mask, <12 x i32> splat (i32 9))
  call void @llvm.masked.store(<12 x i32> %x, ptr %d, i32 1, <12 x i1> %mask)
  ret void
}

define void @one_stretch(ptr noalias %d, ptr noalias %a, <12 x i32> %y) {
entry:
  %x = call <12 x i32> @llvm.masked.load(ptr %a, i32 1, <12 x i1>
    <i1 0, i1 0, i1 0, i1 1, i1 1, i1 1, i1 1, i1 1, i1 1, i1 1, i1 0, i1 0>, <12 x i32> %y)
  call void @llvm.masked.store(<12 x i32> %x, ptr %d, i32 1, <12 x i1>
    <i1 0, i1 0, i1 0, i1 1, i1 1, i1 1, i1 1, i1 1, i1 1, i1 1, i1 0, i1 0>)
  ret void
}

define void @holes(ptr noalias %d, ptr noalias %a, <12 x i32> %y) {
entry:
  %x = call <12 x i32> @llvm.masked.load(ptr %a, i32 1, <12 x i1>
    <i1 0, i1 0, i1 1, i1 1, i1 0, i1 1, i1 0, i1 0, i1 0, i1 1, i1 1, i1 0>, <12 x i32> %y)
  call void @llvm.masked.store(<12 x i32> %x, ptr %d, i32 1, <12 x i1>
    <i1 0, i1 0, i1 1, i1 1, i1 0, i1 1, i1 0, i1 0, i1 0, i1 1, i1 1, i1 0>)
  ret void
}

define void @holes_in_two_registers(ptr noalias %d, ptr noalias %a, <36 x i32> %y) {
entry:
  %x = call <36 x i32> @llvm.masked.load(ptr %a, i32 1, <36 x i1>
    <i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0,
    i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0,
    i1 0, i1 0, i1 0, i1 0, i1 0, i1 1, i1 0, i1 1, i1 0, i1 1, i1 1, i1 0>, <36 x i32> %y)
  call void @llvm.masked.store(<36 x i32> %x, ptr %d, i32 1, <36 x i1>
    <i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0,
    i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0,
    i1 0, i1 0, i1 0, i1 0, i1 0, i1 1, i1 0, i1 1, i1 0, i1 1, i1 1, i1 0>)
  ret void
}

define void @empty_register(ptr noalias %d, ptr noalias %a, <36 x i32> %y) {
entry:
  %x = call <36 x i32> @llvm.masked.load(ptr %a, i32 1, <36 x i1>
    <i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0,
    i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0,
    i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 1, i1 0, i1 1>, <36 x i32> %y)
  call void @llvm.masked.store(<36 x i32> %x, ptr %d, i32 1, <36 x i1>
    <i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0,
    i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0,
    i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 1, i1 0, i1 1>)
  ret void
}

define void @odd_sizes(ptr noalias %d, ptr noalias %a) {
entry:
  %x = load <40 x i8>, ptr %a, align 1
  store <40 x i8> %x, ptr %d, align 1
  %a2 = getelementptr i8, ptr %a, i32 200
  %d2 = getelementptr i8, ptr %d, i32 200
  %y = load <150 x i32>, ptr %a2, align 1
  store <150 x i32> %y, ptr %d2, align 1
  ret void
}

; A shift works on words, and must not spread the poison over one.
define void @poison_lane(ptr noalias %d, <128 x i8> %x) {
entry:
  %y = insertelement <128 x i8> %x, i8 poison, i32 5
  %mask = icmp ne <128 x i8> %x, zeroinitializer
  call void @llvm.masked.store(<128 x i8> %y, ptr %d, i32 1, <128 x i1> %mask)
  ret void
}

; A store with an unknown mask may write any of its bytes, so its neighbours must not move across it.
define void @between_loads(ptr noalias %d, ptr noalias %a, <128 x i8> %x, <128 x i1> %mask) {
entry:
  %later = getelementptr i8, ptr %a, i32 40
  %first = load <64 x i8>, ptr %a, align 1
  call void @llvm.masked.store(<128 x i8> %x, ptr %a, i32 1, <128 x i1> %mask)
  %second = load <64 x i8>, ptr %later, align 1
  %sum = add <64 x i8> %first, %second
  store <64 x i8> %sum, ptr %d, align 1
  ret void
}

define void @between_stores(ptr noalias %d, <64 x i8> %x, <128 x i8> %y, <128 x i1> %mask) {
entry:
  %later = getelementptr i8, ptr %d, i32 40
  store <64 x i8> %x, ptr %d, align 1
  call void @llvm.masked.store(<128 x i8> %y, ptr %d, i32 1, <128 x i1> %mask)
  store <64 x i8> %x, ptr %later, align 1
  ret void
}
