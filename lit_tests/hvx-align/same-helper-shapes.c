// The two stores of a partial store are one only if nothing else decides whether they run, or looks between them.
// RUN: %{plain}
// RUN: %opt -passes=ferrule-hvx-align -S %t.ll -o %t.after.ll
// RUN: %{calls}
// RUN: %opt -passes='ferrule-hvx-align<force>' -S %t.ll | FileCheck %s
#include "Inputs/vectors.h"
#include <hexagon_types.h>
#include <hvx_hexagon_protos.h>

#define PREPARE                                                                                                        \
  unsigned at = (unsigned)(d + i);                                                                                     \
  HVX_Vector v = (HVX_Vector)AT(a + i), turned = Q6_V_vlalign_VVR(v, v, at);                                           \
  HVX_VectorPred before = Q6_Q_vsetq_R(at)
#define SPILLS (at & 127)
#define UPPER Q6_vmem_QRIV(before, d + i + 128, turned)
#define LOWER Q6_vmem_QnRIV(before, d + i, turned)

// The original and the aligned version keep the two stores. The streams have neither, but keep their branch.
// CHECK-LABEL: @notes_the_branch(
// CHECK-COUNT-4: call void @llvm.hexagon.V6.vS32b
// CHECK-NOT: call void @llvm.hexagon.V6.vS32b
// CALL: notes_the_branch(0 | 5, 8193, 4096, 8) runs streams
void notes_the_branch(char *d, char *a, int *last_spill, int trips) {
  int last = -1;
  EACH(128) {
    PREPARE;
    if (SPILLS)
      UPPER, last = trip;
    LOWER;
  }
  *last_spill = last;
}

// CHECK-LABEL: @upper_skipped(
// CALL: upper_skipped(5, 8193, 4096, 8) runs original
void upper_skipped(char *d, char *a, apart log, int trips) {
  EACH(128) {
    PREPARE;
    if (trip & 1) {
      log[trip] = 1;
      if (SPILLS)
        UPPER;
    }
    LOWER;
  }
}

// CALL: reads_between(5, 8193, 4096, 8) runs original
void reads_between(char *d, char *a, char *sum, int trips, bytes x) {
  EACH(128) {
    PREPARE;
    if (SPILLS)
      UPPER, x += AT(d + i);
    LOWER;
  }
  *sum = x[127];
}

// CALL: has_an_else(5, 8193, 4096, 8) runs original
void has_an_else(char *d, char *a, apart log, int trips) {
  EACH(128) {
    PREPARE;
    if (SPILLS)
      UPPER;
    else
      log[trip] = 1;
    LOWER;
  }
}
