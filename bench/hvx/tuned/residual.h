/* Residual add from two aligned streams. */
#include "stream.h"
#define ELEM 2
struct state {
  struct in a, b;
};
INLINE V op(V x, V y) { return Q6_Vh_vmax_VhVh(Q6_Vh_vadd_VhVh_sat(x, y), Q6_V_vzero()); }
INLINE struct state start(const u8 *a, const u8 *b, int s, int i) {
  return (struct state){in_open(a + i), in_open(b + i)};
}
INLINE V step(struct state *t) { return op(in_next(&t->a), in_next(&t->b)); }
INLINE V direct(const u8 *a, const u8 *b, int s, int i) { return op(U(a + i), U(b + i)); }
