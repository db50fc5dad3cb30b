/* Vector extension: 8-tap FIR on wrapping 16-bit samples, taps in b. */
#include "kernel.h"
SHAPE(2, 64, 0, 2 * n, 2 * (n + 7), 16)
KERNEL(u16, u16) {
#ifdef SCALAR
  for (int i = 0; i < n; i++) {
    unsigned t = 0;
    for (int k = 0; k < 8; k++)
      t += (unsigned)a[i + k] * b[k];
    d[i] = t;
  }
#else
  for (int i = 0; i < n; i += 64) {
    u16x64 t = {0};
#pragma unroll
    for (int k = 0; k < 8; k++)
      t += *(const u16x64 *)(a + i + k) * b[k];
    *(u16x64 *)(d + i) = t;
  }
#endif
}
