// CUDA and HIP alike. With SEPARATE defined, `blur` comes from another object file.
#ifdef SEPARATE
#include "blur.h"
#else
#include "blur.cu"
#endif

static __device__ __attribute__((noinline)) void square(float *to, const float *from, int i) {
  to[i] = from[i] * from[i];
}

__device__ float row[256];

__global__ void filter() {
  __shared__ float tile[256];
  square(tile, row, threadIdx.x);
  __syncthreads();
  blur(row, tile, threadIdx.x);
  __syncthreads();
  blur(tile, row, threadIdx.x);
  square(row, tile, threadIdx.x);
}

int main() { filter<<<1, 256>>>(); }
