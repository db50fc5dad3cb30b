// The aligned version runs only if each access that it calls aligned is so in every iteration.
// RUN: %{plain}
// RUN: %opt -passes=ferrule-hvx-align -S %t.ll -o %t.after.ll
// RUN: %{calls}
#include "Inputs/vectors.h"

// CALL: any_stride(0, 4096, 256 | -128 | 0, 3) runs aligned
// CALL: any_stride(0, 4096, 192 | 129, 3) runs original
// CALL: any_stride(1 | 64, 4096, 256, 3) runs original
// CALL: any_stride(0, 4097 | 4160, 256, 3) runs original
void any_stride(char *d, char *a, int stride, int trips) { EACH(stride) AT(d + i) = AT(a + i) + 1; }

// It is the address that must be aligned, and not the pointer.
// CALL: offset(-5, 4103, 3) runs aligned
// CALL: offset(0 | -5, 4096, 3) runs original
void offset(char *d, char *a, int trips) { EACH(256) AT(d + i + 5) = AT(a + i - 7); }

// Of accesses at constant distances, the most that can be aligned together are.
// CALL: rivals(0, 4095, 3) runs aligned
// CALL: rivals(0, 4096, 3) runs original
void rivals(char *d, char *a, int trips) { EACH(1024) AT(d + i) = AT(a + i) + AT(a + i + 257) + AT(a + i + 513); }

// The stores' stride is known not to keep them aligned, so only the loads are tested.
// CALL: odd_stride(0 | 3, 4096, 3) runs aligned
// CALL: odd_stride(0, 4097, 3) runs original
void odd_stride(char *d, char *a, int trips) { EACH(256) AT(d + 192 * trip) = AT(a + i); }

// No test before the loop speaks for an address that is loaded in it.
// CALL: scatters(0, 4096, 3) runs aligned
void scatters(char *d, unsigned char *a, int trips) { EACH(256) AT(d + a[i]) = AT(a + i); }

// The stride grows.
// CALL: squares(0, 4096, 4) runs aligned
void squares(char *d, char *a, int trips) { EACH(256) AT(d + trip * trip * 64) = AT(a + i); }

// The rows need no tests but those of the first and of the pitch.
// CALL: rows(0, 4096, 1024, 2) runs aligned
// CALL: rows(0, 4096, 1088, 2) runs original
// CALL: rows(0, 4160, 1024 | 1088, 2) runs original
void rows(char *d, char *a, int pitch, int trips) {
  EACH(256) AT(d + i) = AT(a + i) + AT(a + i + 2 * pitch) + AT(a + i + pitch);
}

// Twice a word may be aligned where three times it is not, and the reverse.
// CALL: multiples(0, 4096, 1024, 2) runs aligned
// CALL: multiples(0, 4096, 1088, 2) runs original
void multiples(char *d, char *a, int pitch, int trips) {
  EACH(256) AT(d + i) = AT(a + i) + AT(a + i + 2 * pitch) + AT(a + i + 3 * pitch);
}

// CALL: negated(0, 4101, 5, 1, 2) runs aligned
// CALL: negated(0, 4091, 5, 1, 2) runs original
// CALL: negated(0, 4111, 5, 3, 2) runs aligned
void negated(char *d, char *a, int x, int y, int trips) { EACH(256) AT(d + i) = AT(a + i - x * y); }

// The copy leaves by all of the loop's exits.
// CALL: breaks(0, 4096, 8192, 1 | 9, 3) runs aligned
// CALL: breaks(1, 4096, 8192, 1 | 9, 3) runs original
void breaks(char *d, char *a, int *where, int stop, int trips) {
  int i = 0;
  do {
    AT(d + 128 * i) = AT(a + 128 * i);
    if (i == stop) {
      i += a[7];
      break;
    }
    d[i] = 1;
  } while (++i < trips);
  *where = i;
}
