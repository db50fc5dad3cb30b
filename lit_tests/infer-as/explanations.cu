// Each cause gets one remark, at the line where it arises. Those that hold back most come first.
// DEFINE: %{cuda} = %clang -O2 -S -o /dev/null --offload-device-only --offload-arch=sm_80 --cuda-feature=+ptx80 \
// DEFINE:   -nogpuinc -nogpulib -fno-caret-diagnostics %s
// RUN: %{cuda} -Rpass-missed=ferrule-infer-as 2>&1 | FileCheck %s --implicit-check-not=remark:
// RUN: %{cuda} -Rpass=ferrule-infer-as 2>&1 | FileCheck %s --check-prefix=PASSED --implicit-check-not=_Z
// RUN: %{cuda} -Rpass-analysis=ferrule-infer-as 2>&1 | FileCheck %s --check-prefix=EACH
// RUN: %{cuda} -Rpass-missed=ferrule-infer-as -DLINKAGE=static 2>&1 | not grep 'no kernel here runs'
// Before a link, it is not yet known what stays generic.
// RUN: %{cuda} -Rpass-missed=ferrule-infer-as -Xclang -flto=full 2>&1 | not grep remark:
#define __device__ __attribute__((device))
#define KERNEL extern "C" __attribute__((global)) void
#ifndef LINKAGE
#define LINKAGE
#endif
static __attribute__((shared)) int tile[64];
extern "C" __device__ void log_ptr(int **);
namespace pool {
__device__ int *take(int);
}

static __device__ __attribute__((always_inline)) void inlined(int n) {
  // CHECK: explanations.cu:[[@LINE+1]]:{{.*}} remark: 3 accesses stay generic: the pointer comes from `pool::take(int)`
  int *p = pool::take(n);
  // EACH-COUNT-3: explanations.cu:[[@LINE+1]]:{{.*}} access stays generic: {{.*}} (explanations.cu:[[@LINE-1]])
  *p = n;
}

KERNEL thrice() {
  inlined(1);
  inlined(2);
  inlined(3);
}

KERNEL either(int *out, int i) {
  // CHECK: explanations.cu:[[@LINE+1]]:{{.*}} remark: 2 accesses stay generic: the pointer may be global (explanations.cu:[[@LINE-1]]) or shared (
  int *p = i & 1 ? tile : out;
  p[i] = 2;
  p[2 * i] = 3;
}

// Other modules may call this too, but it is the kernel's own pointer that has no space.
LINKAGE __device__ __attribute__((noinline)) void exported(int *p) { *p = 5; }
KERNEL calls_exported() {
  // CHECK: explanations.cu:[[@LINE+1]]:{{.*}} remark: 1 access stays generic: the pointer comes from `pool::take(int)`
  exported(pool::take(4));
}

KERNEL escaping() {
  int *p = tile;
  // CHECK: explanations.cu:[[@LINE+1]]:{{.*}} remark: 1 access stays generic: {{.*}} escapes to `log_ptr`
  log_ptr(&p);
  *p = 3;
}

struct Span {
  int *start;
  long length;
};
static __device__ __attribute__((noinline)) Span span(int n) {
  // CHECK: explanations.cu:[[@LINE+1]]:{{.*}} remark: 1 access stays generic: the pointer comes from `pool::take(int)`
  return {pool::take(n), n + 1};
}
KERNEL in_struct_value(int n) {
  Span made = span(n);
  made.start[made.length] = 4;
}

// The kernel runs only copies of this.
// CHECK: explanations.cu:[[@LINE+3]]:{{.*}} remark: 3 accesses stay generic in code that no kernel here runs{{.*}} `bump(int*)` and 1 more function;
// PASSED: explanations.cu:[[@LINE+2]]:{{.*}} 'bump(int*)' copied 2 times
// PASSED-NEXT: in 'bump(int*)' and its copies, 4 generic accesses became a read from global memory, a read from shared memory, a write to global memory, a write to shared memory
LINKAGE __device__ __attribute__((noinline)) void bump(int *p) { *p += 1; }
LINKAGE __device__ void never_called(int *p) { *p = 1; }
KERNEL fine(int *out) {
  bump(out);
  bump(tile);
}
