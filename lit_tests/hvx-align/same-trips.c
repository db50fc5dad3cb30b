// A version that is unrolled four times runs only if the loop's exit test leaves it four trips, and for no more than
// there are. With `force` it asks for no more than those four.
// RUN: %{plain}
// RUN: %opt -passes='ferrule-hvx-align<force>' -S %t.ll -o %t.after.ll
// RUN: %{calls}
#include "Inputs/vectors.h"

#define FILL_WHILE(condition)                                                                                          \
  do                                                                                                                   \
    AT(d) = x, d += 128;                                                                                               \
  while (condition)

// CALL: meets(3, 3) runs original
// CALL: meets(3, 4 | 8) runs streams
// CALL: meets(3, 7) runs streams, original
void meets(char *d, unsigned n, bytes x) { FILL_WHILE(--n != 0); }

// CALL: meets_in_steps(3, -6, 3) runs original
// CALL: meets_in_steps(3, -6, 6) runs streams
// CALL: meets_in_steps(3, -6, 15) runs streams, original
void meets_in_steps(char *d, int i, int n, bytes x) { FILL_WHILE(n != (i += 3)); }

// CALL: leaves_if_true(3, 3) runs original
// CALL: leaves_if_true(3, 4) runs streams
// CALL: leaves_if_true(3, 7) runs streams, original
void leaves_if_true(char *d, int n, bytes x) {
  int i = 0;
  for (;;) {
    AT(d) = x, d += 128;
    if (++i >= n)
      break;
  }
}

// CALL: pointers(3, 0 | 387) runs original
// CALL: pointers(3, 388 | 515 | 900) runs streams
// CALL: pointers(3, 899) runs streams, original
void pointers(char *d, char *end, bytes x) { FILL_WHILE(d < end); }

// CALL: signed_less(3, -5, -9 | 4) runs original
// CALL: signed_less(3, 5, -9) runs original
// CALL: signed_less(3, -5, 5 | 17) runs streams
// CALL: signed_less(3, -5, 16) runs streams, original
void signed_less(char *d, int i, int n, bytes x) { FILL_WHILE((i += 3) < n); }

// CALL: unsigned_less(3, -9, 5) runs original
// CALL: unsigned_less(3, 0x7ffffffe, 0x80000007) runs original
// CALL: unsigned_less(3, 0x7ffffffe, 0x80000008) runs streams
void unsigned_less(char *d, unsigned i, unsigned n, bytes x) { FILL_WHILE((i += 3) < n); }

// CALL: up_to(3, -1 | 8) runs original
// CALL: up_to(3, 9 | 21) runs streams
// CALL: up_to(3, 20) runs streams, original
void up_to(char *d, int n, bytes x) {
  int i = 0;
  FILL_WHILE((i += 3) <= n);
}

// CALL: down_to(3, 128 | 511) runs original
// CALL: down_to(3, 512 | 1024) runs streams
// CALL: down_to(3, 1023) runs streams, original
void down_to(char *d, unsigned n, bytes x) { FILL_WHILE((n -= 128) >= 128); }

// CALL: down_past(3, -7 | 6) runs original
// CALL: down_past(3, 7 | 15) runs streams
// CALL: down_past(3, 14) runs streams, original
void down_past(char *d, int n, bytes x) { FILL_WHILE((n -= 2) > 0); }

// CALL: constant_limit(3, 91 | 200) runs original
// CALL: constant_limit(3, 90 | 78) runs streams
// CALL: constant_limit(3, 79) runs streams, original
void constant_limit(char *d, int i, bytes x) { FILL_WHILE((i += 3) < 100); }

// The limit of a single compare would not fit a word.
// CALL: near_zero(3, 0 | 1 | -9) runs original
void near_zero(char *d, unsigned i, bytes x) { FILL_WHILE(++i < 2); }

// CALL: near_the_top(3, 0 | 0x7fffffff) runs original
void near_the_top(char *d, int n, bytes x) {
  int i = 0x7ffffffd;
  FILL_WHILE(++i < n);
}

// CALL: long_meets(3, 0xfffffffe, 0x100000001) runs original
// CALL: long_meets(3, 0xfffffffe, 0x100000003) runs streams, original
void long_meets(char *d, long long i, long long n, bytes x) { FILL_WHILE(++i != n); }

// This is not unrolled, but its distance grows with the trips. There is one even if the counter starts past its limit.
// CALL: not_unrolled(3, 8192, -5 | 1 | 2 | 3) runs streams
// CALL: not_unrolled(3, 388, 3) runs streams
// CALL: not_unrolled(3, 384, 3) runs original
void not_unrolled(char *d, unsigned *s, int n) {
  int i = 0;
#pragma nounroll
  do
    AS(words, d) = (words){} + *s, d += 128;
  while (++i < n);
}

// The rest cannot be counted, and so have streams in the loop itself. Long integers are not ordered as their low words.
// CALL: long_less(3, 0x100000000, 9) runs original
void long_less(char *d, long long i, long long n, bytes x) { FILL_WHILE(++i < n); }

// CALL: both_move(3, 0, 16) runs original
void both_move(char *d, int i, int n, bytes x) { FILL_WHILE((i += 3) < --n); }

// CALL: moves_away(3, 0, 16) runs original
void moves_away(char *d, int i, int n, bytes x) { FILL_WHILE(++i > n); }

// CALL: while_equal(3, 0, 16) runs original
void while_equal(char *d, int i, int n, bytes x) { FILL_WHILE(++i == n); }

// CALL: any_step(3, 0, 16, 2) runs original
void any_step(char *d, int i, int n, int step, bytes x) { FILL_WHILE((i += step) < n); }

// CALL: short_counter(3, 0, 9) runs original
void short_counter(char *d, unsigned char i, int n, bytes x) { FILL_WHILE(++i != n); }
