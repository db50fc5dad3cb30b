// A version that is not unrolled, and counts its iterations, never starts with none to run.
// RUN: %{plain}
// RUN: %opt -passes=ferrule-hvx-align -pass-remarks=ferrule -S %t.ll -o %t.after.ll 2>&1 | FileCheck %s
// RUN: %{calls}
#include "Inputs/vectors.h"

// CHECK: the original for fewer than about 2 iterations
// CALL: narrows(3, 8197, 1023) runs original
// CALL: narrows(3, 8197, 1024) runs streams
void narrows(char *d, char *a, unsigned n) {
#pragma nounroll
  do {
    bytes sum = AT(a) + AT(a + 128) + AT(a + 256) + AT(a + 384) + AT(a + 3) + AT(a + 130) + AT(a + 270) + AT(a + 381);
    AT(d) = sum, d += 128, a += 512, n -= 512;
  } while (n > 511);
}
