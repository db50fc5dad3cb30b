// LLVM's unroller is kept from the loops that will get streams with an output, and the pass then unrolls them itself.
// RUN: %{plain}
// RUN: %opt -passes='ferrule-hvx-align<reserve>' -S %t.ll -o %t.after.ll
// RUN: FileCheck %s -implicit-check-not=.copy -implicit-check-not='call void @llvm.masked' < %t.after.ll
// RUN: %opt -passes=ferrule-hvx-align -pass-remarks=ferrule -disable-output %t.after.ll 2>&1 \
// RUN:   | grep versioned | FileCheck %s -check-prefix=LATER
// RUN: %opt -passes='ferrule-hvx-align<reserve;budget=0>' -S %t.ll | not grep reserved

// The default pipeline does so before it unrolls.
// RUN: %clang --target=hexagon -mv67 -mhvx -ffreestanding -O2 -S -emit-llvm %s -o - | grep ferrule.loop.reserved
#include "Inputs/partial_store.h"
#include "Inputs/vectors.h"

// CHECK-LABEL: @bump(
// CHECK: !llvm.loop [[BUMP:![0-9]+]]
// LATER: streams, unrolled 4 times,
void bump(char *d, char *a, int trips) { EACH(128) AT(d + i) = AT(a + i) + 1; }

// CHECK-LABEL: @only_reads(
// CHECK: !llvm.loop [[READS:![0-9]+]]
// LATER-NEXT: streams, unrolled 4 times,
bytes only_reads(char *a, int trips, bytes x) {
  EACH(128) x += AT(a + i);
  return x;
}

// CHECK-LABEL: @no_streams(
// CHECK: !llvm.loop [[GAPS:![0-9]+]]
// LATER-NEXT: aligned accesses
void no_streams(char *d, int trips, bytes x) { EACH(256) AT(d + i) = x; }

// The user's word stands.
// CHECK-LABEL: @forbidden(
// CHECK: !llvm.loop [[FORBIDDEN:![0-9]+]]
// LATER-NEXT: streams if
void forbidden(char *d, char *a, int trips) {
#pragma nounroll
  EACH(128) AT(d + i) = AT(a + i) + 1;
}

// CHECK-LABEL: @partial(
// CHECK: !llvm.loop [[PARTIAL:![0-9]+]]
// LATER-NEXT: streams, unrolled 4 times,
void partial(char *d, char *a, int trips) { EACH(128) put(d + trip * 64, 64, (HVX_Vector)AT(a + i), PLAIN); }

// CHECK: [[BUMP]] = distinct !{[[BUMP]], [[PROGRESS:![0-9]+]], [[DISABLE:![0-9]+]], [[RESERVED:![0-9]+]]}
// CHECK: [[DISABLE]] = !{!"llvm.loop.unroll.disable"
// CHECK: [[RESERVED]] = !{!"ferrule.loop.reserved"
// CHECK: [[READS]] = distinct !{[[READS]], [[PROGRESS]]}
// CHECK: [[GAPS]] = distinct !{[[GAPS]], [[PROGRESS]]}
// CHECK: [[FORBIDDEN]] = distinct !{[[FORBIDDEN]], [[PROGRESS]], {{![0-9]+}}}
// CHECK: [[PARTIAL]] = distinct !{[[PARTIAL]], [[PROGRESS]], [[DISABLE]], [[RESERVED]]}
