/* Aligned input streams that read only the 128-byte blocks an unaligned access would read. */
#include "kernel.h"
#define INLINE static inline __attribute__((always_inline))
/* Rounding without an integer cast keeps the restrict information that the scheduler needs. */
#define BLOCK(p) ((V *)__builtin_align_down(p, 128))
#ifndef UNROLL
#define UNROLL 4
#endif
struct in {
  const V *next;
  V prev;
  int shift;
};

/* Each step loads the block holding the last byte of the window, so an aligned stream never reads ahead. */
INLINE struct in in_open(const u8 *p) { return (struct in){BLOCK(p + 127), *BLOCK(p), -(int)p}; }
INLINE V in_next(struct in *s) {
  V block = *s->next++, window = Q6_V_vlalign_VVR(block, s->prev, s->shift);
  s->prev = block;
  return window;
}
/* A vector whose last `count` bytes are the first `count` bytes at p. */
INLINE V lead_in(const u8 *p, int count) { return Q6_V_vror_VR(U(p), count); }
