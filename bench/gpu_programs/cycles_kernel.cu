// One kernel of Blender Cycles, which -DKERNEL names. Every kernel becomes a template, and only that one is used.
#include <float.h>
#include <math.h>

#ifdef __HIP__
// HIP 5's headers use two names that Clang no longer has, in functions that Cycles does not call.
#define __llvm_amdgcn_rcp_f16(x) (1 / (x))
#define __llvm_amdgcn_rcp_2f16(x) (x)
#include "kernel/device/hip/compat.h"
#include "kernel/device/hip/config.h"
#include "kernel/device/hip/globals.h"
#else
// Cycles defines these itself, as Clang's headers already have.
#define __float_as_int cycles_float_as_int
#define __float_as_uint cycles_float_as_uint
#define __int_as_float cycles_int_as_float
#define __uint_as_float cycles_uint_as_float
#include "kernel/device/cuda/compat.h"
#include "kernel/device/cuda/config.h"
#include "kernel/device/cuda/globals.h"
#endif

#undef ccl_gpu_kernel
#undef ccl_gpu_kernel_threads
#define ccl_gpu_kernel_threads(...) template <int = 0> __global__ void __launch_bounds__(__VA_ARGS__)
#define ccl_gpu_kernel(threads, registers)                                                                             \
  ccl_gpu_kernel_threads(threads, GPU_MULTIPRESSOR_MAX_REGISTERS / ((threads) * (registers)))

#include "kernel/device/gpu/image.h"
#include "kernel/device/gpu/kernel.h"

auto *measured_kernel = &KERNEL<0>;
