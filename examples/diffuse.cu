// The kernel of docs/getting-started.md. It needs no CUDA SDK, so it spells out what the SDK's headers would define.
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))

struct Range {
  float least, most;
};

static __device__ __attribute__((noinline)) void relax(float *to, const float *from, int i, Range &seen) {
  float mean = 0.5f * (from[i] + from[i ^ 1]);
  seen.least = __builtin_fminf(seen.least, mean);
  seen.most = __builtin_fmaxf(seen.most, mean);
  to[i] = mean;
}

__global__ void diffuse(const float *heat, float *spread, int steps) {
  __shared__ float tiles[2][256];
  int i = __nvvm_read_ptx_sreg_tid_x();
  Range seen = {heat[i], heat[i]};
  float *from = tiles[0];
  relax(from, heat, i, seen);
  for (int step = 0; step < steps; step++) {
    float *to = (float *)((long)tiles[0] ^ (long)tiles[1] ^ (long)from);
    __syncthreads();
    relax(to, from, i, seen);
    from = to;
  }
  spread[i] = seen.most - seen.least;
}
