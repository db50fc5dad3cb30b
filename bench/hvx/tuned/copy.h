/* Copy from an aligned stream. */
#include "stream.h"
#define ELEM 1
struct state {
  struct in a;
};
INLINE struct state start(const u8 *a, const u8 *b, int s, int i) { return (struct state){in_open(a + i)}; }
INLINE V step(struct state *t) { return in_next(&t->a); }
INLINE V direct(const u8 *a, const u8 *b, int s, int i) { return U(a + i); }
