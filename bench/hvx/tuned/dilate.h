/* 3x3 maximum: one stream per row, with the left taps taken from the previous window. */
#include "stream.h"
#define ELEM 1
struct state {
  struct in row[3];
  V last[3];
};
INLINE V max3(V x, V y, V z) { return Q6_Vub_vmax_VubVub(Q6_Vub_vmax_VubVub(x, y), z); }
INLINE V across(V v, V *last) {
  V m = max3(v, Q6_V_vlalign_VVI(v, *last, 1), Q6_V_vlalign_VVI(v, *last, 2));
  *last = v;
  return m;
}
INLINE struct state start(const u8 *a, const u8 *b, int s, int i) {
  struct state t;
#pragma unroll
  for (int y = 0; y < 3; y++)
    t.row[y] = in_open(a + y * s + i + 2), t.last[y] = lead_in(a + y * s + i, 2);
#ifdef SEPARABLE
  t.last[0] = max3(t.last[0], t.last[1], t.last[2]);
#endif
  return t;
}
INLINE V step(struct state *t) {
  V x = in_next(t->row), y = in_next(t->row + 1), z = in_next(t->row + 2);
#ifdef SEPARABLE
  return across(max3(x, y, z), t->last);
#else
  return max3(across(x, t->last), across(y, t->last + 1), across(z, t->last + 2));
#endif
}
INLINE V row(const u8 *p) { return max3(U(p), U(p + 1), U(p + 2)); }
INLINE V direct(const u8 *a, const u8 *b, int s, int i) { return max3(row(a + i), row(a + s + i), row(a + 2 * s + i)); }
