#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))

#ifdef __AMDGCN__
#define LANE __builtin_amdgcn_workitem_id_x()
#define GROUP_START __builtin_amdgcn_workgroup_id_x() * __builtin_amdgcn_workgroup_size_x()
#define BARRIER __builtin_amdgcn_s_barrier()
#else
// chipStar's library has these in OpenCL C.
__attribute__((visibility("default"))) __device__ unsigned long get_local_id(unsigned), get_global_offset(unsigned);
__attribute__((visibility("default"))) __device__ void barrier(unsigned);
#define LANE get_local_id(0)
#define GROUP_START get_global_offset(0)
#define BARRIER barrier(1)
#endif

struct Settings {
  int count;
  float bias;
};

__device__ int offsets[4] = {1, 2, 3, 4};
__constant__ float scale = 2;
__attribute__((used)) static __device__ int kept = 5;
extern __shared__ float spare[];

struct Seed {
  int value;
  __device__ Seed() : value(offsets[2] + 7) {}
};
__device__ Seed seed;

static __device__ __attribute__((noinline)) float sum(const float *values, int count) {
  float total = 0;
  for (int i = 0; i < count; i++)
    total = __builtin_fmaf(values[i], scale, total);
  return total;
}

extern "C" __global__ void reduce(float *data, Settings settings) {
  __shared__ float tile[256];
  unsigned lane = LANE;
  tile[lane] = data[GROUP_START + lane] + spare[lane];
  BARRIER;
  int product;
  bool overflows = __builtin_smul_overflow(settings.count, seed.value, &product);
  data[lane] = sum(tile, settings.count) + sum(data, 9) + settings.bias + offsets[lane & 3] + overflows + __builtin_popcount(product);
}

#ifdef __AMDGCN__
extern "C" __global__ void asks(int *out, float **pointers) { *out = __builtin_amdgcn_is_shared(*pointers); }
#endif
