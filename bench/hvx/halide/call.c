/* Calls a Halide pipeline as a kernel of ../runtime/driver.c, on ROWS rows of n bytes.
 * Each row starts SKEW bytes further from alignment than the last. The pipeline reads BORDER more rows and columns of
 * its first input than it writes. */
#include "kernel.h"
enum { ROWS = 8, VECTOR = 128, UINT8 = 0x10801 };

static int stride(int n) { return ((n + BORDER + VECTOR - 1) & -VECTOR) + SKEW; }
static int bytes(int n, int border) { return (ROWS + border - 1) * stride(n) + n + border; }
SHAPE(1, 1, 0, bytes(n, 0), bytes(n, BORDER), bytes(n, 0))

/* The layout in which Halide takes an image. */
struct dimension {
  int min, extent, stride, flags;
};
struct image {
  uint64_t device;
  const void *device_interface, *host;
  uint64_t flags;
  int type, rank;
  const struct dimension *dimensions;
  void *padding;
};
int pipeline(const struct image *a, const struct image *b, const struct image *output);

#define IMAGE(pixels, border)                                                                                          \
  &(struct image){                                                                                                     \
      .host = pixels,                                                                                                  \
      .type = UINT8,                                                                                                   \
      .rank = 2,                                                                                                       \
      .dimensions = (struct dimension[]){{0, n + border, 1}, {0, ROWS + border, stride(n)}},                           \
  }

KERNEL(u8, u8) {
  /* A vectorised pipeline needs rows of at least one vector. */
  if (n >= VECTOR)
    pipeline(IMAGE(a, BORDER), IMAGE(b, 0), IMAGE(d, 0));
}

#ifdef SCALAR
/* No other thread competes for the vector unit. */
int halide_qurt_hvx_lock(void *context) { return 0; }
void halide_qurt_hvx_unlock_as_destructor(void *context, void *object) {}
#endif
