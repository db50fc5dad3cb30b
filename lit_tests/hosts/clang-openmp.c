// OpenMP's code for AMDGPU is always linked as bitcode, so no stack pointer is narrowed before that.
// RUN: %clang -fopenmp --offload-arch=gfx90a --offload-device-only -nogpulib -O2 -S -emit-llvm -o - %s | FileCheck %s
// CHECK: define internal {{.*}}@set(ptr {{[^a]}}

#pragma omp declare target
__attribute__((noinline)) static void set(int *cells, int i) { cells[i] = i; }

int pick(int i, int j) {
  int cells[16];
  set(cells, i);
  return cells[j];
}
#pragma omp end declare target
