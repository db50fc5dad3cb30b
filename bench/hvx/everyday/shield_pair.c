/* Vector extension: two neighbouring vectors from each row, a pair that stock LLVM realigns by itself. */
#include "kernel.h"
SHAPE(1, 256, 0, n ? 256 : 0, n ? (n / 256 - 1) * (s % 64 + 256) + 256 : 0, 0)
KERNEL(u8, u8) {
  if (!n)
    return;
#ifdef SCALAR
  for (int k = 0; k < 256; k++)
    d[k] = 0;
  for (; n; n -= 256, a += s % 64 + 256)
    for (int k = 0; k < 256; k++)
      d[k] += a[k];
#else
  u8x128 x = {0}, y = {0};
  for (; n; n -= 256, a += s % 64 + 256)
    x += *(const u8x128 *)a, y += *(const u8x128 *)(a + 128);
  *(u8x128 *)d = x, *(u8x128 *)(d + 128) = y;
#endif
}
