// Runs give the source's values, and touch only its bytes, whatever lies between their accesses.
// RUN: clang --target=hexagon -mv67 -mhvx -O1 -fno-builtin -fno-strict-aliasing -fno-discard-value-names \
// RUN:   -S -emit-llvm %s -o %t.ll
// RUN: %opt -passes='ferrule-hvx-align<force>' -S %t.ll -o %t.after.ll
// RUN: %python %S/Inputs/compare.py %t.ll %t.after.ll
#include "Inputs/vectors.h"

void near_loads(apart d, apart a) { AT(d) = AT(a + 5) + AT(a) * 3 + AT(a + 125) * 5 + AT(a + 60) * 7; }

void loads_with_a_gap(apart d, apart a) { AT(d) = AT(a + 129) + AT(a) * 3 + AT(a + 600) * 5; }

void short_and_long(apart d, apart a) {
  AS(half, d) = AS(half, a + 300);
  AS(pair, d + 64) = AS(pair, a + 3);
}

void overlapping_stores(apart d, bytes x, bytes y, bytes z) {
  AT(d + 250) = x;
  AT(d) = y;
  AT(d + 124) = z;
  AS(half, d + 30) = AS(half, d + 900);
}

void stores_below_the_pointer(apart d, bytes x, bytes y) {
  AT(d - 300) = x;
  AT(d - 172) = y;
}

void load_between_stores(apart d, apart b, bytes x) {
  AT(d) = x;
  AT(d + 100) = AT(d + 3) + 1;
  AT(b) = AT(d + 90);
}

void store_between_loads(apart d, apart a) {
  AT(a + 130) = AT(a) + 1;
  AT(d) = AT(a + 100);
}

// The first store is put off until the second, which is after the first load.
void store_put_off(apart d, apart b, bytes x) {
  AT(d + 128) = x;
  AT(d + 100) = AT(d + 228 + 28);
  AT(b) = AT(d + 230);
}

void may_overlap(char *d, char *a) {
  AT(d) = AT(a) + 1;
  AT(d + 100) = AT(a + 100) + 2;
}

// Each `block` is aligned, which fixes the place of its neighbours.
void known_loads(apart d, apart a) { AT(d) = AT(a + 124) + AS(block, a + 4) * 3 + AT(a - 40) * 5 + AT(a + 132) * 7; }

void known_stores(apart d, bytes x, bytes y, bytes z) {
  AT(d - 40) = x;
  AS(block, d + 4) = y;
  AT(d + 124) = z;
}

void known_and_apart(apart d, apart a) { AT(d) = AS(block, a + 4) + AT(a + 380) * 3 + AS(block, a + 644); }
