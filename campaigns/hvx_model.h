// A generated loop's description, and the scalar model of its accesses. The enums are those of hvx_loops.py.
#ifndef HVX_MODEL_H
#define HVX_MODEL_H
#include "rt.h"

enum { BLOCK = 128, BUFFERS = 4, MOST_LANES = 384 };
enum Operation { LOAD, STORE, SCALAR_LOAD, SCALAR_STORE, HELPER_STORE };
enum Mask { ALL, CONSTANT, PREFIX, BETWEEN };
enum Flaw { NO_FLAW, ROTATION, START, UPPER_END, THRESHOLD };

struct access {
  int operation, buffer, factor, mask, keeps_total, size, flaw;
  uint32_t bits[MOST_LANES / 64];
};
struct buffer {
  int element, stride, is_noalias, is_aligned, is_used, is_written;
};
typedef void kernel_fn(uint8_t *d, uint8_t *a, uint8_t *b, uint8_t *e, int trips, int from, int to, int stride,
                       int rows, int pitch, int choices, int stop, void *table, uint8_t *flags, void *results);
struct loop {
  // The reference has the kernel's control flow and addresses, and calls the model for each access.
  kernel_fn *kernel, *reference;
  const struct access *accesses;
  int seed, lanes, element, copies, has_remainder_loop, reports_sum, likeliest_stride;
  struct buffer buffers[BUFFERS];
};

// It is empty if `end` is zero.
struct extent {
  uint8_t *start, *end;
};
static inline void extend(struct extent *extent, uint8_t *start, uint8_t *end) {
  if (!extent->end || start < extent->start)
    extent->start = start;
  if (end > extent->end)
    extent->end = end;
}

// What the reference has touched of each buffer since model_start.
extern struct extent touched[BUFFERS];
// A dry run only finds that, and accesses no buffer.
void model_start(const struct loop *loop, int from, int to, int is_dry);
#endif
