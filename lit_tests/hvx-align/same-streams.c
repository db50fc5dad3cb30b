// Streams give the source's values, and touch only its bytes, with both widths of register.
// RUN: clang --target=hexagon -mv67 -mhvx -O1 -fno-builtin -fno-strict-aliasing -fno-discard-value-names \
// RUN:   -S -emit-llvm %s -o %t.ll
// RUN: %opt -passes='ferrule-hvx-align<force>' -S %t.ll -o %t.after.ll
// RUN: %python %S/Inputs/compare.py %t.ll %t.after.ll --cases 4
// RUN: sed -E 's/hvx-length128b/hvx-length64b/; s/,\+(hvx)?v6[2-7]//g; s/hexagonv67/hexagonv60/' %t.ll \
// RUN:   | %opt -passes='ferrule-hvx-align<force>' -S -o %t.after.ll
// RUN: %python %S/Inputs/compare.py %t.ll %t.after.ll --cases 2
#include "Inputs/vectors.h"

void taps(apart d, apart a, int trips) {
  EACH(128) AT(d + i + 7) = AT(a + i + 9) + AT(a + i + 4) * 3 + AT(a + i + 137);
}

void two_vectors(apart d, apart a, bytes x, int trips) {
  EACH(256) {
    AT(d + i + 131) = AT(a + i + 128) + x;
    AT(d + i + 3) = AT(a + i);
  }
}

void halves_unrolled(apart d, apart a, int trips) { EACH(64) AS(half, d + i) = AS(half, a + i) + 1; }

void known_place(apart d, apart a, int trips) {
  EACH(128) AT(d + i) = AS(block, a + i + 4) + AT(a + i + 1) * 3 + AT(a + i + 9) * 5;
}

void reads_ahead(apart d, int trips) { EACH(128) AT(d + i + 300) = AT(d + i + 300) + AT(d + i + 303); }

void goes_down(apart d, apart a, int trips) { EACH(-128) AT(d + i) = AT(a + i); }

void may_overlap(char *d, char *a, int trips) { EACH(128) AT(d + i) = AT(a + i) + 1; }

// None of the rest may be streams.
void reads_one_byte_back(apart d, int trips) { EACH(128) AT(d + i + 301) = AT(d + i + 300) + 1; }

void reads_what_it_wrote(apart d, apart b, bytes x, int trips) {
  EACH(128) {
    AT(d + i) = x;
    AT(b + i) = AT(d + i + 5);
  }
}

void overwrites(apart d, bytes x, int trips) {
  EACH(128) {
    AS(half, d + i - 70) = (half){} + 7;
    AT(d + i) = x;
  }
}

void stores_overlap(apart d, apart a, int trips) { EACH(128) AS(pair, d + i) = AS(pair, a + i); }

void leaves_gaps(apart d, apart a, int trips) { EACH(256) AT(d + i + 64) = AT(a + i + 64); }

void stands_still(apart d, apart a, int trips) { EACH(0) AT(d + i) = AT(d + i + 1) + AT(a + i); }

void odd_stride(apart d, apart a, int trips) { EACH(100) AT(d + i) = AT(a + i); }
