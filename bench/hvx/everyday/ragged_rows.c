/* Intrinsics: four rows whose length is no multiple of a vector; each row's tail goes through a stack vector. */
#include "kernel.h"
SHAPE(1, 1, 0, 3 * s + n, 3 * s + n, 0)
KERNEL(u8, u8) {
  for (int y = 0; y < 4; y++) {
    const u8 *from = a + y * s;
    u8 *to = d + y * s;
#ifdef SCALAR
    for (int i = 0; i < n; i++)
      to[i] = MIN(255, 2 * MAX(from[i], 40));
#else
    V floor = Q6_V_vsplat_R(0x28282828);
    int i = 0;
    for (; i + 128 <= n; i += 128) {
      V v = Q6_Vub_vmax_VubVub(U(from + i), floor);
      U(to + i) = Q6_Vub_vadd_VubVub_sat(v, v);
    }
    if (i < n) {
      V v = floor;
      __builtin_memcpy(&v, from + i, n - i);
      v = Q6_Vub_vmax_VubVub(v, floor);
      v = Q6_Vub_vadd_VubVub_sat(v, v);
      __builtin_memcpy(to + i, &v, n - i);
    }
#endif
  }
}
