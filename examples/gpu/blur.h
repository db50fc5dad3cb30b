#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif

__device__ void blur(float *to, const float *from, int i);
