// A remark says which versions a loop has and on what tests, or what stood in the way.
// RUN: %{plain}
// DEFINE: %{remarks} = %opt -pass-remarks=ferrule -pass-remarks-missed=ferrule -disable-output %t.ll
// RUN: %{remarks} -passes=ferrule-hvx-align 2>&1 | grep 'version' | FileCheck %s -implicit-check-not=remark
#include "Inputs/vectors.h"

#define BUMP EACH(128) AT(d + i) = AT(a + i) + 1

// CHECK: remark: {{.*}} versioned the loop: the original for fewer than about 8 iterations;
// CHECK-SAME: aligned accesses if 2 pointers and strides are multiples of 128;
// CHECK-SAME: streams, unrolled 4 times, if 1 distance between pointers is safe{{$}}
void bump(char *d, char *a, int trips) { BUMP; }

// CHECK: remark: {{.*}} streams, unrolled 4 times, otherwise{{$}}
void is_apart(apart d, apart a, int trips) { BUMP; }

// CHECK: remark: {{.*}} if 2 distances between pointers are safe{{$}}
void two_inputs(char *d, char *a, char *b, int trips) { EACH(128) AT(d + i) = AT(a + i) + AT(b + i); }

// CHECK: remark: {{.*}} versioned the loop: aligned accesses if 1 pointer or stride is a multiple of 128{{$}}
void gaps(char *d, int trips, bytes x) { EACH(256) AT(d + i) = x; }

// CHECK: remark: {{.*}} aligned accesses if 3 pointers and strides are multiples of 128{{$}}
void rows(char *d, char *a, int pitch, int trips) {
  EACH(256) AT(d + i) = AT(a + i) + AT(a + i + 2 * pitch) + AT(a + i + pitch) + AT(a + i + 3 * pitch);
}

// CHECK: remark: {{.*}} 128; streams if 1 distance
void not_unrolled(char *d, char *a, int trips) {
#pragma nounroll
  BUMP;
}

// CHECK: remark: {{.*}} the loop gets no version: it calls a function, or holds inline assembly
void other(void);
void calls(char *d, int trips, bytes x) { EACH(256) AT(d + i) = x, other(); }

// CHECK: remark: {{.*}} the loop gets no version: it holds an exception handler, or a label whose address is taken
void *label(char *d, int trips, bytes x) {
again:
  AT(d) = x, d += 256;
  if (--trips)
    goto again;
  return &&again;
}
