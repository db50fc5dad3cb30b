// A helper in a file of its own. Only a device link can tell what its pointers are.
#include "blur.h"

__device__ __attribute__((noinline)) void blur(float *to, const float *from, int i) {
  to[i] = 0.5f * (from[i] + from[i ^ 1]);
}
