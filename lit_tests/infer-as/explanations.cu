// Each access that stays generic gets its cause, and where that arose.
// RUN: %clang -O2 -S -o /dev/null --offload-device-only --offload-arch=sm_80 --cuda-feature=+ptx80 -nogpuinc \
// RUN:   -nogpulib -Rpass-missed=ferrule-infer-as -fno-caret-diagnostics %s 2>&1 | FileCheck %s
#define __device__ __attribute__((device))
#define KERNEL extern "C" __attribute__((global)) void
static __attribute__((shared)) int tile[64];
extern "C" __device__ void log_ptr(int **);

extern "C" __device__ void visible(int *p) {
  // CHECK: explanations.cu:[[@LINE+1]]:{{.*}} argument of a function that other modules may call, `visible` (explanations.cu:[[@LINE-1]]); make it static
  *p = 1;
}

KERNEL either(int *out, int i) {
  int *p = i & 1 ? tile : out;
  // CHECK: explanations.cu:[[@LINE+1]]:{{.*}} may be {{shared|global}} (explanations.cu:{{[0-9]+}}) or {{shared|global}} (explanations.cu:
  p[i] = 2;
}

KERNEL escaping() {
  int *p = tile;
  log_ptr(&p);
  // CHECK: explanations.cu:[[@LINE+1]]:{{.*}} escapes to `log_ptr` (explanations.cu:[[@LINE-1]])
  *p = 3;
}

KERNEL from_the_host(int **rows) {
  // CHECK: explanations.cu:[[@LINE+1]]:{{.*}} loaded from memory that is no stack object
  **rows = 4;
}

// CHECK-NOT: remark
KERNEL fine(int *out) { *out = tile[1]; }
