// Addresses and their strides are found however they are spelt, and not where a spelling only looks like one.
// RUN: %{plain}
// RUN: %opt -passes=ferrule-hvx-align -S %t.ll -o %t.after.ll
// RUN: %{calls}
#include "Inputs/vectors.h"

// CALL: steps_on(3, 12) runs streams
// CALL: steps_on(0, 12) runs aligned
void steps_on(char *d, int trips, bytes x) { EACH(0) d += 100, AT(d - 100) = x, d += 28; }

// CALL: subtracts(3, 12) runs streams
void subtracts(char *d, int trips, bytes x) {
  int at = 0;
  EACH(0) AT(d - at) = x, at = 2 + at - 130;
}

// Each iteration negates the counter.
// CALL: alternates(0, 12) runs original
void alternates(char *d, int trips, bytes x) {
  int at = 5;
  EACH(0) AT(d + at) = x, at = 128 - at;
}

// CALL: shifts(3, 12) runs streams
void shifts(char *d, int trips, bytes x) { EACH(0) AT(d + (trip << 7)) = x; }

// CALL: complements(1, 12) runs aligned
// CALL: complements(0, 12) runs streams
void complements(char *d, int trips, bytes x) { EACH(128) AT(d + ~i) = x; }

// CALL: flips_a_bit(1 | 0, 12) runs original
void flips_a_bit(char *d, int trips, bytes x) { EACH(128) AT(d + (i ^ 129)) = x; }

// CALL: bits_meet(0, 12) runs original
void bits_meet(char *d, int trips, bytes x) { EACH(128) AT(d + (i | 128)) = x; }

// CALL: long_index(3, 0x100000000, 12) runs streams
// CALL: long_index(-5, 0x100000005, 12) runs aligned
void long_index(char *d, long long at, int trips, bytes x) { EACH(0) AT(d + at) = x, at += 128; }

// CALL: short_index(3, 12) runs original
void short_index(char *d, int trips, bytes x) { EACH(128) AT(d + (unsigned char)i) = x; }

// An address that is made of an integer may be in another object each time. It can be aligned, but is no stream.
// CALL: from_integer(0, 12) runs aligned
// CALL: from_integer(3, 12) runs original
void from_integer(char *d, int trips, bytes x) { EACH(0) AT(d) = x, d = (char *)((unsigned)d + 128); }

// CALL: grows(0, 12) runs original
void grows(char *d, int trips, bytes x) { EACH(64) AT(d) = x, d += i; }

// CALL: grows_by_sums(0, 12) runs original
void grows_by_sums(char *d, int trips, bytes x) {
  int at = 0;
  EACH(64) AT(d + at) = x, at += i;
}

// One pointer is where the other was an iteration before.
// CALL: follows(3, 12) runs streams
// CALL: follows(0, 12) runs aligned
void follows(char *d, int trips, bytes x) {
  char *ahead = d + 128;
  EACH(0) AT(d) = x, d = ahead, ahead += 128;
}

// CALL: follows_out_of_step(3 | 0, 12) runs original
void follows_out_of_step(char *d, int trips, bytes x) {
  char *ahead = d + 129;
  EACH(0) AT(d) = x, d = ahead, ahead += 128;
}

// After its loop, a counter is a value like any other.
// CALL: after_a_loop(0, 4096, 2, 12) runs aligned
// CALL: after_a_loop(0, 4096, 3, 12) runs streams
void after_a_loop(char *d, char *marks, int count, int trips, bytes x) {
  do
    *marks++ = 0, d += 64;
  while (--count);
  EACH(128) AT(d + i) = x;
}

// The leader may be in another object than the follower starts in.
// CALL: follows_an_integer(3, 12) runs original
// CALL: follows_an_integer(0, 12) runs aligned
void follows_an_integer(char *d, int trips, bytes x) {
  char *ahead = (char *)((unsigned)d + 128);
  EACH(0) AT(d) = x, d = ahead, ahead += 128;
}

// A step that changes is not the same as that step times the trips.
// CALL: adds_the_trip(3, 12) runs original
void adds_the_trip(char *d, int trips, bytes x) {
  int at = 0;
  EACH(128) AT(d + i + (at - trip * trip)) = x, at = trip + at;
}

// CALL: subtracts_the_trip(3, 12) runs original
void subtracts_the_trip(char *d, int trips, bytes x) {
  int at = 0;
  EACH(128) AT(d + i + (at + trip * trip)) = x, at -= trip;
}
