/* Intrinsics: saturating residual add with ReLU, four vectors per iteration. */
#include "kernel.h"
SHAPE(2, 256, 0, 2 * n, 2 * n, 2 * n)
KERNEL(i16, i16) {
#ifdef SCALAR
  for (int i = 0; i < n; i++)
    d[i] = MAX(0, MIN(a[i] + b[i], 32767));
#else
  for (int i = 0; i < n; i += 256)
#pragma unroll
    for (int k = 0; k < 256; k += 64)
      U(d + i + k) = Q6_Vh_vmax_VhVh(Q6_Vh_vadd_VhVh_sat(U(a + i + k), U(b + i + k)), Q6_V_vzero());
#endif
}
