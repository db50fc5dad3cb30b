// A body may have several basic blocks. Accesses that every iteration makes can be streams.
// RUN: %{plain}
// RUN: %opt -passes=ferrule-hvx-align -S %t.ll -o %t.after.ll
// RUN: %{calls}
#include "Inputs/vectors.h"

// CALL: around_a_branch(3, 4101, 8192, 5, 8) runs streams
// CALL: around_a_branch(3, 4101, 8192, 8, 10) runs streams, original
// CALL: around_a_branch(0, 4096, 8192, 5, 8) runs aligned
void around_a_branch(char *d, char *a, apart log, int some, int trips) {
  EACH(128) {
    bytes x = AT(a + i);
    if (trip & some)
      log[trip] = x[3], x += 1;
    else
      log[trip + 100] = x[4], log[99] = 0;
    AT(d + i) = x;
  }
}

// CALL: stores_sometimes(3, 5, 16) runs original
void stores_sometimes(char *d, int some, int trips, bytes x) { EACH(128) if (trip & some) AT(d + i) = x; }

// The loads stay as they are, beside a stream of stores.
// CALL: loads_sometimes(3, 4101, 5, 16) runs streams
// CALL: loads_sometimes(3, 2, 5, 16) runs original
void loads_sometimes(char *d, char *a, int some, int trips, bytes x) {
  EACH(128) {
    if (trip & some)
      x += AT(a + i);
    AT(d + i) = x;
  }
}

// What a branch reads has been written in this iteration.
// CALL: reads_in_a_branch(3, 5, 16) runs original
void reads_in_a_branch(char *d, int some, int trips, bytes x) {
  EACH(128) {
    AT(d + i) = x;
    if (trip & some)
      x += AT(d + i + 1);
  }
}

// CALL: leaves_early(3, 4101, 9, 16) runs original
void leaves_early(apart d, apart a, int stop, int trips) {
  do {
    bytes x = AT(a);
    if (!stop--)
      break;
    AT(d) = x, d += 128, a += 128;
  } while (--trips);
}

// A cycle that has two ways in is no inner loop, but it may repeat an access.
// CALL: has_a_cycle(3, 4096, 16) runs original
void has_a_cycle(apart d, apart log, int trips, bytes x) {
  EACH(128) {
    int turns = 2;
    if (trip & 1)
      goto second;
  first:
    log[turns] = 1;
  second:
    log[trip] = 2;
    AT(d + i) = x += 1;
    if (--turns)
      goto first;
  }
}
