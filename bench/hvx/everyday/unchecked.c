/* Plain C without restrict: a vertical blur. The vectoriser checks the pointers' distances, but leaves no alias scopes.
 */
#include "kernel.h"
SHAPE(1, 1, 0, n, n ? 2 * s + n : 0, 0)
void kernel(u8 *d, const u8 *a, const u8 *b, int n, int s) {
  for (int i = 0; i < n; i++)
    d[i] = (a[i] + 2 * a[s + i] + a[2 * s + i]) >> 2;
}
