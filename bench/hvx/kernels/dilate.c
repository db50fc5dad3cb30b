/* Intrinsics: one output row of a 3x3 maximum. */
#include "kernel.h"
SHAPE(1, 128, 0, n, 2 * s + n + 2, 0)
#ifdef SCALAR
KERNEL(u8, u8) {
  for (int i = 0; i < n; i++) {
    u8 m = 0;
    for (int y = 0; y < 3; y++)
      for (int x = 0; x < 3; x++)
        m = MAX(m, a[y * s + i + x]);
    d[i] = m;
  }
}
#else
static inline V max3(V x, V y, V z) { return Q6_Vub_vmax_VubVub(Q6_Vub_vmax_VubVub(x, y), z); }
static inline V row(const u8 *p) { return max3(U(p), U(p + 1), U(p + 2)); }
KERNEL(u8, u8) {
  for (int i = 0; i < n; i += 128)
    U(d + i) = max3(row(a + i), row(a + s + i), row(a + 2 * s + i));
}
#endif
