// What the program has tested on the way to a loop is not tested again, and what it has only nearly tested is.
// RUN: %{plain}
// RUN: %opt -passes=ferrule-hvx-align -S %t.ll -o %t.after.ll
// RUN: %{calls}
// RUN: FileCheck %s < %t.after.ll
#include "Inputs/vectors.h"

#define WORD(p) ((unsigned)(p))
#define BUMP EACH(128) AT(d + i) = AT(a + i) + 1
#define FILL(p) EACH(256) AT((p) + i) = x

// CHECK-LABEL: @both_aligned(
// CHECK-NOT: {{align 1($|,)|\.copy}}
// CALL: both_aligned(0, 256, 8) runs original
void both_aligned(char *d, char *a, int trips) {
  if (((WORD(d) | WORD(a)) & 255) == 0)
    BUMP;
}

// CHECK-LABEL: @returns_early(
// CHECK-NOT: {{align 1($|,)|\.copy}}
// CALL: returns_early(0, 2) runs original
void returns_early(char *d, int trips, bytes x) {
  if ((WORD(d) & 127) != 0 || trips > 99)
    return;
  FILL(d);
}

// CHECK-LABEL: @sum_aligned(
// CHECK-NOT: {{align 1($|,)|\.copy}}
// CALL: sum_aligned(5, 123, 2) runs original
void sum_aligned(char *d, int skip, int trips, bytes x) {
  if ((WORD(d + skip) & 127) == 0)
    FILL(d + skip);
}

// The test gives the pointer's lane, which is not zero.
// CHECK-LABEL: @lane_known(
// CHECK-NOT: {{align 1($|,)|\.copy}}
// CALL: lane_known(123, 2) runs original
void lane_known(char *d, int trips, bytes x) {
  if ((WORD(d + 5) & 127) == 0)
    FILL(d + 133);
}

// CHECK-LABEL: @factors_known(
// CHECK-NOT: {{align 1($|,)|\.copy}}
// CALL: factors_known(0, 24, 48, 2) runs original
void factors_known(char *d, int m, int n, int trips, bytes x) {
  int skip = (m & -8) * (n & -16);
  if ((WORD(d) & 127) == 0)
    FILL(d + skip);
}

// CHECK-LABEL: @factors_known_too_little(
// CALL: factors_known_too_little(0, 24, 24, 2) runs original
// CALL: factors_known_too_little(0, 24, 48, 2) runs aligned
void factors_known_too_little(char *d, int m, int n, int trips, bytes x) {
  int skip = (m & -8) * (n & -8);
  if ((WORD(d) & 127) == 0)
    FILL(d + skip);
}

// CALL: part_of_a_sum(5, 123, 2) runs original
void part_of_a_sum(char *d, int skip, int trips, bytes x) {
  if ((WORD(d + skip) & 127) == 0)
    FILL(d);
}

// CALL: mask_too_short(64, 2) runs original
// CALL: mask_too_short(0, 2) runs aligned
void mask_too_short(char *d, int trips, bytes x) {
  if ((WORD(d) & 63) == 0)
    FILL(d);
}

// CALL: mask_with_a_hole(4, 2) runs original
void mask_with_a_hole(char *d, int trips, bytes x) {
  if ((WORD(d) & 251) == 0)
    FILL(d);
}

// CALL: equals_another_lane(4, 2) runs original
void equals_another_lane(char *d, int trips, bytes x) {
  if ((WORD(d) & 127) == 4)
    FILL(d);
}

// CALL: other_branch(4, 2) runs original
void other_branch(char *d, int trips, bytes x) {
  if ((WORD(d) & 127) != 0)
    FILL(d);
}

// CALL: either_test(4, 2) runs original
void either_test(char *d, int trips, bytes x) {
  if ((WORD(d) & 127) == 0 || trips == 2)
    FILL(d);
}

// CALL: branches_join(4, 4096, 2) runs original
void branches_join(char *d, volatile char *log, int trips, bytes x) {
  if ((WORD(d) & 127) != 0)
    *log = 1;
  FILL(d);
}

// CALL: common_bits(4, 3, 2) runs original
void common_bits(char *d, unsigned other, int trips, bytes x) {
  if ((WORD(d) & other & 127) == 0)
    FILL(d);
}

// This is how the vectoriser tests a distance.
// CHECK-LABEL: @far_ahead(
// CHECK-NOT: icmp uge i32 {{.*}}, 767
// CALL: far_ahead(771, 3, 8) runs streams
void far_ahead(char *d, char *a, int trips) {
  if (WORD(d) - WORD(a) < 768)
    return;
  BUMP;
}

// CHECK-LABEL: @further_than(
// CHECK-NOT: icmp uge i32 {{.*}}, 767
// CALL: further_than(771 | 3, 3, 8) runs streams
void further_than(char *d, char *a, int trips) {
  if (WORD(d) - WORD(a) - 1 > 766)
    BUMP;
}

// CHECK-LABEL: @one_byte_short(
// CHECK: icmp uge i32 {{.*}}, 767
// CALL: one_byte_short(770, 3, 8) runs original
void one_byte_short(char *d, char *a, int trips) {
  if (WORD(d) - WORD(a) > 766)
    BUMP;
}

// CALL: wraps(4, 3, 8) runs original
void wraps(char *d, char *a, int trips) {
  if (WORD(d) - WORD(a) - 2 >= 4096)
    BUMP;
}

// CALL: other_order(4, 3, 8) runs original
void other_order(char *d, char *a, int trips) {
  if (WORD(a) - WORD(d) >= 4096)
    BUMP;
}

// CALL: long_distance(4, 3, 8) runs original
void long_distance(char *d, char *a, int trips) {
  if (WORD(d) - WORD(a) + 0x100000000 >= 4096)
    BUMP;
}

// A test of the first distance does not speak for later ones.
// CALL: distance_grows(-600, 4, 12) runs original
void distance_grows(char *d, unsigned *s, int trips) {
  if (WORD(d) - WORD(s) + 512 >= 4096)
    EACH(128) AS(words, d + i) = (words){} + *s;
}
