/* Plain C without restrict: a sum that runs from the last element to the first. */
#include "kernel.h"
SHAPE(2, 1, 0, 2 * n, 2 * n, 2 * n)
void kernel(u16 *d, const u16 *a, const u16 *b, int n, int s) {
  for (int i = n - 1; i >= 0; i--)
    d[i] = a[i] + b[i];
}
