/* Vector extension: restrict pointers that step on, two vectors at a time. */
#include "kernel.h"
SHAPE(2, 128, 0, 2 * n, 2 * n, 0)
KERNEL(u16, u16) {
#ifdef SCALAR
  for (int i = 0; i < n; i++)
    d[i] = a[i] + 9;
#else
  for (; n > 0; n -= 128, a += 128, d += 128) {
    u16x64 x = *(const u16x64 *)a, y = *(const u16x64 *)(a + 64);
    *(u16x64 *)d = x + 9, *(u16x64 *)(d + 64) = y + 9;
  }
#endif
}
