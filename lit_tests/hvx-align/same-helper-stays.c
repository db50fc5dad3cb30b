// A loop whose partial store is no stream keeps the helper, in its aligned version too.
// RUN: %{plain}
// RUN: %opt -passes=ferrule-hvx-align -S %t.ll -o %t.after.ll
// RUN: %{calls}
// RUN: not grep 'call void @llvm.masked.store' %t.after.ll
#include "Inputs/partial_store.h"
#include "Inputs/vectors.h"

// CALL: leaves_gaps(70, 8193, 8) runs original
// CALL: leaves_gaps(0, 8192, 8) runs aligned
void leaves_gaps(char *d, char *a, int trips) { EACH(128) put(d + i, 64, (HVX_Vector)AT(a + i), PLAIN); }
