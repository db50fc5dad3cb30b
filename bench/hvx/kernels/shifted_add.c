/* Plain C whose vectorised loads at a + i and a + i + 5 form one group. */
#include "kernel.h"
SHAPE(1, 128, 0, n, n + 5, 0)
KERNEL(u8, u8) {
  for (int i = 0; i < n; i++)
    d[i] = a[i] + a[i + 5];
}
