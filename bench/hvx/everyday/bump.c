/* Intrinsics: pointers that step on, none of them restrict; d may be a. Four vectors at a time, then one. */
#include "kernel.h"
SHAPE(2, 64, 1, 2 * n, 2 * n, 2 * n)
static inline void vectors(u16 *d, const u16 *a, const u16 *b, int count) {
#ifdef SCALAR
  u16 t[256];
  for (int k = 0; k < 64 * count; k++)
    t[k] = MAX(a[k], b[k]);
  for (int k = 0; k < 64 * count; k++)
    d[k] = t[k];
#else
  V t[4];
  for (int k = 0; k < count; k++)
    t[k] = Q6_Vuh_vmax_VuhVuh(U(a + 64 * k), U(b + 64 * k));
  for (int k = 0; k < count; k++)
    U(d + 64 * k) = t[k];
#endif
}
void kernel(u16 *d, const u16 *a, const u16 *b, int n, int s) {
  for (; n >= 256; n -= 256, d += 256, a += 256, b += 256)
    vectors(d, a, b, 4);
  for (; n >= 64; n -= 64, d += 64, a += 64, b += 64)
    vectors(d, a, b, 1);
}
