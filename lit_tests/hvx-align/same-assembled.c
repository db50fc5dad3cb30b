// Short stores that each go on where the last ended are pushed into one register by shifts. Others need masks.
// RUN: %{plain}
// RUN: %opt -passes=ferrule-hvx-align -S %t.ll -o %t.after.ll
// RUN: %python %S/Inputs/compare.py %t.ll %t.after.ll --cases 2
// RUN: FileCheck %s < %t.after.ll
#include "Inputs/vectors.h"

// CHECK-LABEL: @in_a_row(
// CHECK-NOT: select <128 x i1>
void in_a_row(apart d, half x, half y) { AS(half, d) = x, AS(half, d + 64) = y; }

// Each store covers the top of the one before, so three lie in the first register. The third goes on in the next.
// CHECK-LABEL: @cut_short(
// CHECK-NOT: select <128 x i1>
void cut_short(apart d, half x, half y, half z, half w) {
  AS(half, d) = x, AS(half, d + 40) = y, AS(half, d + 90) = z, AS(half, d + 140) = w;
}

// What is left of the first store is not the bottom of its register.
// CHECK-LABEL: @backwards(
// CHECK: select <128 x i1>
void backwards(apart d, half x, half y) { AS(half, d + 40) = x, AS(half, d) = y; }
