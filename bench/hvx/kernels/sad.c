/* Intrinsics: sum of absolute differences, kept as 32 partial sums. */
#include "kernel.h"
SHAPE(1, 128, 0, 128, n, n)
KERNEL(u8, u8) {
#ifdef SCALAR
  uint32_t t[32] = {0};
  for (int i = 0; i < n; i++)
    t[i >> 2 & 31] += MAX(a[i], b[i]) - MIN(a[i], b[i]);
  for (int i = 0; i < 128; i++)
    d[i] = t[i >> 2] >> 8 * (i & 3);
#else
  V t = Q6_V_vzero();
  for (int i = 0; i < n; i += 128)
    t = Q6_Vuw_vrmpyacc_VuwVubRub(t, Q6_Vub_vabsdiff_VubVub(U(a + i), U(b + i)), 0x01010101);
  U(d) = t;
#endif
}
