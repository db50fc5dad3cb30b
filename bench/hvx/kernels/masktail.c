/* Vector extension: byte add with a masked final vector. */
#include "kernel.h"
SHAPE(1, 1, 0, n, n, n)
KERNEL(u8, u8) {
/* Before clang 22, C has no masked accesses. */
#if defined(SCALAR) || !__has_builtin(__builtin_masked_store)
  for (int i = 0; i < n; i++)
    d[i] = a[i] + b[i];
#else
  typedef u8 bytes __attribute__((ext_vector_type(128)));
  typedef _Bool lanes __attribute__((ext_vector_type(128)));
  int i = 0;
  for (; i + 128 < n; i += 128)
    *(u8x128 *)(d + i) = *(const u8x128 *)(a + i) + *(const u8x128 *)(b + i);
  if (i < n) {
    bytes index;
#pragma unroll
    for (int k = 0; k < 128; k++)
      index[k] = k;
    lanes live = __builtin_convertvector(index < (u8)(n - i), lanes);
    __builtin_masked_store(live, __builtin_masked_load(live, a + i) + __builtin_masked_load(live, b + i), d + i);
  }
#endif
}
