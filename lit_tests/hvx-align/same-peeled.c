// A peeled loop computes its lanes in other places. Only the first three loops give the same values that way.
// RUN: clang --target=hexagon -mv67 -mhvx -O1 -fno-builtin -fno-strict-aliasing -fno-discard-value-names \
// RUN:   -S -emit-llvm %s -o %t.ll
// RUN: %opt -passes=ferrule-hvx-align -pass-remarks=ferrule -S %t.ll -o %t.after.ll 2>&1 | grep peeling | count 3
// RUN: %python %S/Inputs/compare.py %t.ll %t.after.ll --cases 3
// RUN: FileCheck %s < %t.after.ll
#include "Inputs/vectors.h"

#define TWICE(step) _Pragma("nounroll") EACH(step) _Pragma("unroll") for (int j = i, k = 0; k < 2; k++, j += 128)
#define ONCE _Pragma("nounroll") EACH(128)

void taps(apart d, apart a, int trips) { TWICE(256) AT(d + j + 5) = AT(a + j + 1) + AT(a + j + 4) * 3; }

void wide_lanes(apart d, apart a, int trips) { ONCE AS(even_halves, d + i) = AS(halves, a + i) * 259; }

void fills(apart d, int trips) { ONCE AT(d + i) = (bytes){} + 7; }

// The destination may start in the middle of a lane.
void split_lanes(apart d, apart a, int trips) { ONCE AS(halves, d + i) = AS(halves, a + i) * 259; }

void split_constant(apart d, apart a, int trips) { ONCE AT(d + i) = AT(a + i) + (bytes)((halves){} + 259); }

void split_splat(apart d, apart a, unsigned short n, int trips) {
  ONCE AT(d + i) = AT(a + i) + (bytes)((halves){} + n);
}

// CHECK-LABEL: @split_filling(
// CHECK: vlalignb
// CHECK-LABEL: @fills_with_a_pattern(
void split_filling(apart d, int trips) { ONCE AS(halves, d + i) = (halves){} + 259; }

void fills_with_a_pattern(apart d, bytes x, int trips) { ONCE AT(d + i) = x; }

// A lane of the result comes from another place than its own.
void narrows(apart d, apart a, int trips) {
  typedef unsigned short wide __attribute__((vector_size(256), aligned(1)));
  ONCE AT(d + i) = __builtin_convertvector(AS(wide, a + i), bytes);
}

void swaps_lanes(apart d, apart a, int trips) {
  typedef unsigned aligned_words __attribute__((vector_size(128), aligned(4)));
  ONCE {
    words x = AS(words, a + i);
    AS(aligned_words, d + i) = __builtin_shufflevector(x, x, 1, 0, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16,
                                                       17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31);
  }
}

// Bytes would move into an iteration that treats them differently.
void changing_addend(apart d, apart a, int trips) { ONCE AT(d + i) = AT(a + i) + (unsigned char)trip; }

void changing_choice(apart d, apart a, int trips) { ONCE AT(d + i) = trip & 1 ? AT(a + i) * 3 : AT(a + i); }

void running_sum(apart d, apart a, int trips) {
  bytes sum = {};
  ONCE AT(d + i) = sum += AT(a + i);
}

// Or into a vector that does.
void other_constant(apart d, apart a, int trips) { TWICE(256) AT(d + j) = AT(a + j) + (unsigned char)(k + 1); }

void other_operation(apart d, apart a, int trips) { TWICE(256) AT(d + j) = k ? AT(a + j) + 3 : AT(a + j) ^ 3; }

void other_length(apart d, apart a, int trips) { TWICE(256) AT(d + j) = k ? AT(a + j) + 3 : AT(a + j); }

void other_filling(apart d, int trips) { TWICE(256) AT(d + j) = (bytes){} + (unsigned char)(k + 1); }

void other_distance(apart d, apart a, int trips) { TWICE(256) AT(d + j) = AT(a + i + 128 - 128 * k); }

void other_input(apart d, apart a, apart b, int trips) {
  TWICE(256) AT(d + j) = AT((k ? a : b) + j) * 3 + AT((k ? b : a) + j);
}

// These would see the lanes in their new places.
void used_afterwards(apart d, apart a, apart b, int trips) {
  bytes last = {};
  ONCE AT(d + i) = last = AT(a + i) + 1;
  AT(b) = last;
}

void one_lane_used(apart d, apart a, apart b, int trips) {
  unsigned char sum = 0;
  ONCE sum += (AT(d + i) = AT(a + i) + 1)[3];
  *b = sum;
}

void two_outputs(apart d, apart a, apart b, int trips) { ONCE AT(b + i) = AT(d + i) = AT(a + i) + 1; }

// Not all of the accesses would lag alike.
void aligned_input(apart d, apart a, int trips) { ONCE AT(d + i) = AS(block, a + i) + 1; }

void slower_input(apart d, apart a, int trips) { TWICE(256) AT(d + j) = AT(a + 128 * (trip + k)) + 1; }

void in_place(apart d, int trips) { ONCE AT(d + i) += 1; }

void long_vectors(apart d, int trips) { _Pragma("nounroll") EACH(256) AS(pair, d + i) = (pair){} + 7; }

void overlapping_outputs(apart d, apart a, int trips) {
  _Pragma("nounroll") EACH(256) {
    AT(d + i) = AT(a + i);
    AT(d + i + 128) = AT(a + i + 128);
    AT(d + i + 64) = AT(a + i + 64);
  }
}
