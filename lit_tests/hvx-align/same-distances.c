// Streams run at the distances on either side of those that are not safe, and not at the first and last of them.
// Most of these loops are unrolled four times, so one pointer is far ahead of another from 4 * 128 + 2 * 128 bytes on.
// RUN: %{plain}
// RUN: %opt -passes=ferrule-hvx-align -S %t.ll -o %t.after.ll
// RUN: %{calls}
#include "Inputs/vectors.h"

// CALL: bump(2 | 3 | 771, 3, 8) runs streams
// CALL: bump(4 | 770, 3, 8) runs original
void bump(char *d, char *a, int trips) { EACH(128) AT(d + i) = AT(a + i) + 1; }

// It reads a byte back, so it cannot work in place.
// CALL: taps(2 | 773, 3, 12) runs streams
// CALL: taps(3 | 772, 3, 12) runs original
void taps(char *d, char *a, int trips) { EACH(128) AT(d + i) = AT(a + i - 1) + AT(a + i + 2); }

// CALL: writes_first(-125, 3, 8) runs streams
// CALL: writes_first(-124 | 3, 3, 8) runs original
void writes_first(char *d, char *a, int trips, bytes x) { EACH(128) AT(d + i) = x, x = AT(a + i) + 1; }

// CALL: falls(4 | 3 | -765, 3, 8) runs streams
// CALL: falls(2 | -764, 3, 8) runs original
void falls(char *d, char *a, int trips) { EACH(-128) AT(d + i) = AT(a + i) + 1; }

// Two outputs must be far apart, whichever leads.
// CALL: two_outputs(771 | -765, 3, 8) runs streams
// CALL: two_outputs(770 | 3 | -764, 3, 8) runs original
void two_outputs(char *d, char *e, int trips, bytes x, bytes y) { EACH(128) AT(d + i) = x, AT(e + i) = y; }

// One compare tests both distances, against the more that either needs. Inputs may lie anywhere to each other.
// CALL: two_inputs(3, 3, 3 | 4100 | -893, 8) runs streams
// CALL: two_inputs(3, 2 | -764, 4100, 8) runs original
// CALL: two_inputs(3, 4100, 2 | -892, 8) runs original
void two_inputs(char *d, char *a, char *b, int trips) { EACH(128) AT(d + i) = AT(a + i) + AT(b + i) + AT(b + i + 128); }

// The output gains on the input, so it must start the further behind, the more trips there are.
// CALL: widens(-1021 | 771, 3, 8) runs streams
// CALL: widens(-1020 | 770, 3, 8) runs original
// CALL: widens(-1533 | 771, 3, 12) runs streams
// CALL: widens(-1532 | 770, 3, 12) runs original
void widens(char *d, char *a, int trips) {
  EACH(128) {
    bytes x = AT(a + i);
    AT(d + 2 * i) = x, AT(d + 2 * i + 128) = x + 1;
  }
}

// The input gains on the output.
// CALL: narrows(131 | 2307, 3, 12) runs streams
// CALL: narrows(132 | 2306, 3, 12) runs original
void narrows(char *d, char *a, int trips) { EACH(128) AT(d + i) = AT(a + 2 * i) + AT(a + 2 * i + 128); }

// CALL: reverses(-2301 | 387, 3, 8) runs streams
// CALL: reverses(3, 3, 8) runs original
void reverses(char *d, char *a, int trips) { EACH(128) AT(d + i) = AT(a - i); }

// A scalar that stays where it is must not lie in the output.
// CALL: scalar_input(-1532 | 264, 4, 12) runs streams
// CALL: scalar_input(-1531 | 263, 4, 12) runs original
void scalar_input(char *d, unsigned *s, int trips) { EACH(128) AS(words, d + i) = (words){} + *s; }

// CALL: scalar_output(124 | 2307, 3, 16) runs streams
// CALL: scalar_output(1000, 3, 16) runs original
void scalar_output(char *s, char *a, int trips) { EACH(128) s[trip] = AT(a + i)[5]; }

// A distance that grows needs the number of trips.
// CALL: uncounted(3, 8192, 255) runs original
void uncounted(char *d, unsigned *s, unsigned bits) {
  do
    AS(words, d) = (words){} + *s, d += 128;
  while (bits >>= 1);
}

// Nothing says where these go, or they must keep their order.
// CALL: any_stride(3, 8192, 4, 16) runs original
void any_stride(char *d, char *s, int stride, int trips, bytes x) { EACH(128) AT(d + i) = x, s[trip * stride] = 1; }

// CALL: is_volatile(3, 8192, 16) runs original
void is_volatile(char *d, volatile char *s, int trips, bytes x) { EACH(128) AT(d + i) = x, s[trip] = 1; }

// A scalar that goes with the stream has no distance to test.
// CALL: own_scalar(3, 16) runs original
void own_scalar(char *d, int trips, bytes x) { EACH(128) AT(d + i) = x, d[i + 127] = 1; }

// Pointers with two bases may still be at a known distance.
// CALL: known_safe(3, 8) runs streams
void known_safe(char *a, int trips) {
  char *d = (char *)((unsigned)a + 768);
  EACH(128) AT(d + i) = AT(a + i) + 1;
}

// CALL: known_unsafe(3, 8) runs original
void known_unsafe(char *a, int trips) {
  char *d = (char *)((unsigned)a + 767);
  EACH(128) AT(d + i) = AT(a + i) + 1;
}

// CALL: known_at_first(3, 12) runs streams
// CALL: known_at_first(3, 16) runs original
void known_at_first(char *d, int trips) {
  unsigned *s = (unsigned *)((unsigned)d + 1537);
  EACH(128) AS(words, d + i) = (words){} + *s;
}

// The loads of the output's own pointer do not hide its stores.
// CALL: accumulates(3, 3, 8) runs streams
// CALL: accumulates(4, 3, 8) runs original
void accumulates(char *d, char *a, int trips) { EACH(128) AT(d + i) = AT(d + i) + AT(a + i); }

// CALL: short_offset(131, 3, -128, 8) runs streams
// CALL: short_offset(831, 3, -128, 8) runs original
void short_offset(char *d, char *a, signed char skip, int trips) {
  d += skip;
  EACH(128) AT(d + i) = AT(a + i) + 1;
}

// Two long iterations repay the tests. A counter that starts at its limit must not be counted as if it were below.
// CALL: long_iterations(8195, 4, 3) runs original
// CALL: long_iterations(8195, 4, 4) runs streams
void long_iterations(char *d, unsigned *s, int left) {
  typedef unsigned row __attribute__((vector_size(1024), aligned(1)));
#pragma nounroll
  do
    AS(row, d) = (row){} + *s, d += 1024;
  while ((left -= 3) > 0);
}
