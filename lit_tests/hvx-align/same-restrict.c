// Pointers that are known to be apart are still so in the unrolled version, where each is many steps from its start.
// RUN: %{plain}
// RUN: %opt -passes=ferrule-hvx-align -S %t.ll -o %t.after.ll
// RUN: %{calls}
#include "Inputs/vectors.h"

// CALL: steps_on(5, 4099, 12) runs streams
void steps_on(apart d, apart a, int trips) {
  do
    AT(d) = AT(a) + 1, d += 128, a += 128;
  while (--trips);
}
