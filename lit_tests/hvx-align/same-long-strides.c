// An access that few iterations make may have a stride that, times the trips, does not fit a word.
// RUN: %{plain}
// RUN: %opt -passes=ferrule-hvx-align -S %t.ll -o %t.after.ll
// RUN: %{calls}
#include "Inputs/vectors.h"

// In 400 trips, the mark gains nearly 1 << 32 bytes on the input. Trip 8 marks the next vector's first byte.
// CALL: marks_once(-29997, -85929213, 30000, 8, 404) runs original
void marks_once(char *a, char *marks, char *d, int when, int trips, bytes sum) {
  EACH(128) {
    sum += AT(a + i);
    if (trip == when)
      marks[trip * 10737546] = 0;
  }
  d[0] = sum[0];
}
