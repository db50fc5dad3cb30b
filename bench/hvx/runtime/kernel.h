/* Contract between a kernel and the driver. Each kernel file is compiled twice:
 * for HVX, and with -DSCALAR and no HVX as the reference. */
#ifndef KERNEL_H
#define KERNEL_H
#include <stdint.h>
typedef uint8_t u8;
typedef uint16_t u16;
typedef int16_t i16;

/* Exact byte counts that a call touches in d, a and b. */
struct shape {
  int d, a, b;
};
/* Element size in bytes; n is a multiple of `step`; `overlap` adds cases with d inside a. */
struct traits {
  int elem, step, overlap;
};

#ifdef SCALAR
#define SHAPE(elem, step, overlap, D, A, B)                                                                            \
  const struct traits traits = {elem, step, overlap};                                                                  \
  struct shape shape(int n, int s) { return (struct shape){D, A, B}; }
#else
#define SHAPE(...)
#endif

/* n is the element count and s the row stride in elements. */
#define KERNEL(D, S) void kernel(D *restrict d, const S *restrict a, const S *restrict b, int n, int s)
#define MIN(x, y) ((x) < (y) ? (x) : (y))
#define MAX(x, y) ((x) > (y) ? (x) : (y))

#ifdef __HVX__
#include <hexagon_types.h>
#include <hvx_hexagon_protos.h>
typedef HVX_Vector V;
#define U(p) (*(HVX_UVector *)(p))
typedef u8 u8x128 __attribute__((vector_size(128), aligned(1)));
typedef u16 u16x64 __attribute__((vector_size(128), aligned(1)));
#endif
#endif
