// A loop that runs only what another has left over has too few trips to repay a test.
// RUN: %{plain}
// RUN: %opt -passes=ferrule-hvx-align -S %t.ll | FileCheck %s
#include "Inputs/vectors.h"

#define FILL_WHILE(condition)                                                                                          \
  do                                                                                                                   \
    AT(d) = x, d += 256;                                                                                               \
  while (condition)

// CHECK-LABEL: @few_bits(
// CHECK-NOT: ferrule.versioned
void few_bits(char *d, int n, bytes x) {
  n &= 7;
  FILL_WHILE(--n);
}

// CHECK-LABEL: @more_bits(
// CHECK: ferrule.versioned
void more_bits(char *d, int n, bytes x) {
  n &= 15;
  FILL_WHILE(--n);
}

// CHECK-LABEL: @after_unrolled(
// CHECK-NOT: ferrule.versioned
void after_unrolled(char *d, char *log, int n, bytes x) {
  for (; n >= 4; n -= 4)
    log[n] = 0;
  FILL_WHILE(--n > 0);
}

// CHECK-LABEL: @after_long_steps(
// CHECK: ferrule.versioned
void after_long_steps(char *d, char *log, int n, bytes x) {
  for (; n >= 32; n -= 32)
    log[n] = 0;
  FILL_WHILE(--n > 0);
}

// It starts from the limit of the other's counter, as after a vectorised loop.
// CHECK-LABEL: @from_the_limit(
// CHECK-NOT: ferrule.versioned
void from_the_limit(char *d, char *log, int n, bytes x) {
  int whole = n & -4, i = 0;
  do
    log[i] = 0;
  while ((i += 4) != whole);
  FILL_WHILE(++whole < n);
}

// A loop with the same step leaves no remainder.
// CHECK-LABEL: @goes_on(
// CHECK: ferrule.versioned
void goes_on(char *d, char *log, int n, bytes x) {
  for (; n >= 100; n--)
    log[n] = 0;
  FILL_WHILE(--n > 0);
}
