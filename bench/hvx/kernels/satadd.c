/* Plain C: saturating byte add. */
#include "kernel.h"
SHAPE(1, 1, 0, n, n, n)
KERNEL(u8, u8) {
  for (int i = 0; i < n; i++)
    d[i] = MIN(a[i] + b[i], 255);
}
