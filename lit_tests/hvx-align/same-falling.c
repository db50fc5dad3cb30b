// Streams that go towards lower addresses give the source's values, and touch only its bytes.
// RUN: %{plain}
// RUN: %opt -passes=ferrule-hvx-align -S %t.ll -o %t.after.ll
// RUN: %{calls}
// RUN: sed -E 's/hvx-length128b/hvx-length64b/; s/,\+(hvx)?v6[2-7]//g; s/hexagonv67/hexagonv60/' %t.ll \
// RUN:   | %opt -passes='ferrule-hvx-align<force;budget=0>' -S -o %t.after.ll
// RUN: %python %S/Inputs/compare.py %t.ll %t.after.ll --cases 3
#include "Inputs/vectors.h"

// CALL: copy(0 | 1 | 127, 8193, 8) runs streams
// CALL: copy(5, 8192 | 8319, 9) runs streams, original
void copy(apart d, apart a, int trips) { EACH(-128) AT(d + i) = AT(a + i); }

// CALL: two_vectors(0 | 5, 8199, 8) runs streams
void two_vectors(apart d, apart a, int trips) {
  EACH(-256) {
    AT(d + i + 3) = AT(a + i + 128) + 1;
    AT(d + i + 131) = AT(a + i);
  }
}

// Two windows are carried.
// CALL: taps(5, 8192 | 8199, 8) runs streams
void taps(apart d, apart a, int trips) { EACH(-128) AT(d + i) = AT(a + i + 256) - AT(a + i + 128) + AT(a + i) * 3; }

// CALL: halves_unrolled(5, 8199, 8) runs streams
void halves_unrolled(apart d, apart a, int trips) { EACH(-64) AS(half, d + i) = AS(half, a + i) + 1; }

// CALL: reads_ahead(5, 8) runs streams
void reads_ahead(apart d, int trips) { EACH(-128) AT(d + i) = AT(d + i - 3) + 1; }

// CALL: reads_one_byte_back(5, 8) runs original
void reads_one_byte_back(apart d, int trips) { EACH(-128) AT(d + i) = AT(d + i + 1) + 1; }

// The loads are not whole windows, so only the stores are a stream.
// CALL: odd_length(5, 8199, 16) runs streams
void odd_length(apart d, apart a, int trips) { EACH(-128) AT(d + i) = AT(a + i) - AT(a + i + 5); }

// CALL: reads_back_below(5, 8) runs original
void reads_back_below(apart d, int trips) { EACH(-128) AT(d + i - 300) = AT(d + i - 299) + 1; }

// CALL: in_place(5, 8) runs streams
void in_place(apart d, int trips) { EACH(-128) AT(d + i - 300) += 1; }

// The store after the loop is in no version.
// CALL: only_reads(4096, 5, 12) runs streams, original
void only_reads(apart d, apart a, int trips, bytes x) {
  EACH(-128) x = x * 3 + AT(a + i);
  AS(block, (unsigned)d & -128) = x;
}
