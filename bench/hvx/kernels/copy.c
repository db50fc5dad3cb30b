/* Vector extension: copy of whole vectors. */
#include "kernel.h"
SHAPE(1, 128, 0, n, n, 0)
KERNEL(u8, u8) {
#ifdef SCALAR
  for (int i = 0; i < n; i++)
    d[i] = a[i];
#else
  for (int i = 0; i < n; i += 128)
    *(u8x128 *)(d + i) = *(const u8x128 *)(a + i);
#endif
}
