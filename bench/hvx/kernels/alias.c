/* Vector extension: d may overlap a; each vector is read whole before it is written. */
#include "kernel.h"
SHAPE(1, 128, 1, n, n, 0)
void kernel(u8 *d, const u8 *a, const u8 *b, int n, int s) {
  for (int i = 0; i < n; i += 128) {
#ifdef SCALAR
    u8 t[128];
    for (int k = 0; k < 128; k++)
      t[k] = a[i + k] + 7;
    for (int k = 0; k < 128; k++)
      d[i + k] = t[k];
#else
    *(u8x128 *)(d + i) = *(const u8x128 *)(a + i) + 7;
#endif
  }
}
