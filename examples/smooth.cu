// One helper that reads global memory and writes shared memory, and then the reverse.
// It needs no CUDA SDK, so it spells out what the SDK's headers would define.
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))

static __device__ __attribute__((noinline)) void blur(float *to, const float *from, int i) {
  to[i] = 0.5f * (from[i] + from[i ^ 1]);
}

__global__ void smooth(float *row) {
  __shared__ float tile[256];
  int i = __nvvm_read_ptx_sreg_tid_x();
  blur(tile, row, i);
  __syncthreads();
  blur(row, tile, i);
}
