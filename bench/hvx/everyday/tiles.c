/* Intrinsics: a saturating add over rows of five vectors, a width that is known only at run time. Each row pays
 * for the start of its streams again. */
#include "kernel.h"
SHAPE(1, 128, 0, n, n, n)
static volatile int tile = 640;
KERNEL(u8, u8) {
#ifdef SCALAR
  for (int i = 0; i < n; i++)
    d[i] = MIN(a[i] + b[i], 255);
#else
  for (int y = 0, width = tile; y < n; y += width)
#pragma clang loop unroll_count(4)
    for (int x = 0, count = MIN(width, n - y) >> 7; x < count; x++)
      U(d + y + 128 * x) = Q6_Vub_vadd_VubVub_sat(U(a + y + 128 * x), U(b + y + 128 * x));
#endif
}
