// A loop runs the version that its tests choose, and each leaves behind what the source does.
// RUN: %{plain}
// RUN: %opt -passes=ferrule-hvx-align -S %t.ll -o %t.after.ll
// RUN: %{calls}
#include "Inputs/vectors.h"

// The aligned version needs no test of distances.
// CALL: bump(0 | 128, 0, 8) runs aligned
// CALL: bump(0, 4097 | 4160, 8) runs streams
// CALL: bump(1 | 64 | 127, 4096, 8) runs streams
// CALL: bump(3, 4101, 9 | 11) runs streams, original
// CALL: bump(0 | 3, 4096, 1 | 6) runs original
void bump(char *d, char *a, int trips) { EACH(128) AT(d + i) = AT(a + i) + 1; }

// The original goes on with the values that the streams leave, and whichever runs last gives the result.
// CALL: carries(0, 4096, -4096, 8) runs aligned
// CALL: carries(5, 4099, -4096, 12) runs streams
// CALL: carries(5, 4099, -4096, 13) runs streams, original
// CALL: carries(5, 4099, -4096, 2) runs original
void carries(char *d, char *a, char **end, int trips, bytes x, bytes y) {
  do {
    bytes older = x;
    x = y;
    y = AT(a);
    AT(d) = older;
    d += 128, a += 128;
  } while (--trips);
  end[0] = d;
  end[1] = (char *)(unsigned)(x[3] ^ y[5]);
}

// The second loop's tests use what the first has computed, in any of its versions.
// CALL: one_after_another(0, 8192, 8) runs aligned
// CALL: one_after_another(3, 8193, 8) runs streams
// CALL: one_after_another(3, 8193, 9) runs streams, original, streams, original
// CALL: one_after_another(1, 0, 8) runs original
void one_after_another(char *d, char *a, int trips) {
  int left = trips;
  do
    AT(d) = AT(a) + 1, d += 128, a += 128;
  while (--left);
  do
    AT(d) = AT(a) + 2, d += 128, a += 128;
  while (--trips);
}

// Trips that cannot be counted are not tested, and the streams go by the loop's own test.
// CALL: uncounted(3, 4097, 1 | 2 | 16) runs streams
// CALL: uncounted(0, 4096, 4) runs aligned
// CALL: uncounted(4098, 4097, 4) runs original
void uncounted(char *d, char *a, unsigned bits) {
  do
    AT(d) = AT(a) + 1, d += 128, a += 128;
  while (bits >>= 1);
}

// CALL: known_trips(3, 4097) runs streams, original
// CALL: known_trips(0, 4096) runs aligned
void known_trips(char *d, char *a) {
  const int trips = 17;
  EACH(128) AT(d + i) = AT(a + i) + 1;
}

// It is over before a test has paid.
// CALL: few_trips(0 | 3, 4096) runs original
void few_trips(char *d, char *a) {
  const int trips = 4;
  EACH(128) AT(d + i) = AT(a + i) + 1;
}

// A prefetch may name any byte, at any time.
// CALL: prefetches(3, 4097, 8) runs streams
void prefetches(char *d, char *a, int trips) {
  EACH(128) {
    __builtin_prefetch(d + i * i, 1);
    AT(d + i) = AT(a + i) + 1;
  }
}
