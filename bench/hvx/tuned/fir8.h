/* 8-tap FIR: one stream, with earlier taps taken from the previous window. */
#include "stream.h"
#define ELEM 2
struct state {
  struct in a;
  V last;
  u16 tap[8];
};
INLINE struct state start(const u8 *a, const u8 *b, int s, int i) {
  struct state t = {in_open(a + i + 14), lead_in(a + i, 14)};
#pragma unroll
  for (int k = 0; k < 8; k++)
    t.tap[k] = ((const u16 *)b)[k];
  return t;
}
INLINE V step(struct state *t) {
  V v = in_next(&t->a);
  u16x64 sum = (u16x64)v * t->tap[7];
#pragma unroll
  for (int k = 0; k < 7; k++)
    sum += (u16x64)Q6_V_vlalign_VVR(v, t->last, 14 - 2 * k) * t->tap[k];
  t->last = v;
  return (V)sum;
}
INLINE V direct(const u8 *a, const u8 *b, int s, int i) {
  u16x64 sum = {0};
#pragma unroll
  for (int k = 0; k < 8; k++)
    sum += *(const u16x64 *)(a + i + 2 * k) * ((const u16 *)b)[k];
  return (V)sum;
}
