/* Plain C: in-place running average. */
#include "kernel.h"
SHAPE(2, 1, 0, 2 * n, 2 * n, 0)
KERNEL(u16, u16) {
  for (int i = 0; i < n; i++)
    d[i] = d[i] - (d[i] >> 3) + (a[i] >> 3);
}
