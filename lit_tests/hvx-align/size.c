// -Os and -Oz get no versions.
// DEFINE: %{compile} = %clang --target=hexagon -mv67 -mhvx -S -emit-llvm %s -o %t -Rpass=ferrule -Rpass-missed=ferrule
// RUN: %{compile} -O2 2>&1 | FileCheck %s -check-prefix=FAST
// RUN: %{compile} -Os 2>&1 | FileCheck %s -check-prefix=SMALL -implicit-check-not=versioned
// RUN: %{compile} -Oz 2>&1 | FileCheck %s -check-prefix=SMALL -implicit-check-not=versioned
// FAST: remark: versioned the loop
// SMALL: remark: the loop gets no version: the function is optimised for size
#include "Inputs/vectors.h"

void bump(char *d, char *a, int trips) {
  do
    AT(d) = AT(a) + 1, d += 128, a += 128;
  while (--trips);
}
