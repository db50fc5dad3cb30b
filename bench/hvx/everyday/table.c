/* Intrinsics: two pixels of a nine-tap pooling, whose rows come from a table of pointers. The last vector of a
 * pixel overlaps the one before it. */
#include "kernel.h"
SHAPE(1, 1, 0, n < 128 ? 0 : 2 * n, n < 128 ? 0 : 9 * s + n, 0)
#ifdef SCALAR
static void pool(u8 *d, const u8 *const *rows, int n) {
  for (int pixel = 0; pixel < 2; pixel++)
    for (int i = 0; i < n; i++) {
      u8 m = 0;
      for (int k = 0; k < 9; k++)
        m = MAX(m, rows[pixel + k][i]);
      d[pixel * n + i] = m;
    }
}
#else
static inline V highest(const u8 *p[9], int step) {
  V m = Q6_V_vzero();
#pragma unroll
  for (int k = 0; k < 9; k++)
    p[k] += step, m = Q6_Vub_vmax_VubVub(m, U(p[k] - 128));
  return m;
}
__attribute__((noinline)) void pool(u8 *d, const u8 *const *rows, int n) {
#pragma nounroll
  for (int pixel = 0; pixel < 2; pixel++, rows++) {
    const u8 *p[9];
#pragma unroll
    for (int k = 0; k < 9; k++)
      p[k] = rows[k];
    int left = n;
    for (; left >= 128; left -= 128, d += 128)
      U(d) = highest(p, 128);
    if (left)
      d += left, U(d - 128) = highest(p, left);
  }
}
#endif
void kernel(u8 *d, const u8 *a, const u8 *b, int n, int s) {
  const u8 *rows[10];
  for (int k = 0; k < 10; k++)
    rows[k] = a + k * s;
  if (n >= 128)
    pool(d, rows, n);
}
