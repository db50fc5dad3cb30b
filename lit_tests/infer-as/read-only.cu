// RUN: %clang -x cuda --offload-arch=sm_80 --cuda-feature=+ptx80 --offload-device-only -nogpuinc -nogpulib -O3 -w \
// RUN:   -S -o - %s | FileCheck %s --check-prefix=PTX
// RUN: %clang -x hip --offload-arch=gfx90a --offload-device-only -nogpuinc -nogpulib -O3 -S -o - %s \
// RUN:   | FileCheck %s --check-prefix=AMD --implicit-check-not=global_load
// PTX-COUNT-2: ld.global.nc
// AMD: s_load_dword
static __attribute__((device, noinline)) float pair(const float *p, int i) { return p[i] + p[i + 7]; }

__attribute__((global)) void sum(float *out, const float *__restrict__ in, int i) { *out = pair(in, i); }
