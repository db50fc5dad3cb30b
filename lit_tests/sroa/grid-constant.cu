// A kernel's parameter cannot be written, so nothing is stored back to it after a callee that might have written it.
// RUN: %clang -O2 -S -o - --offload-device-only -nogpuinc -nogpulib --offload-arch=sm_80 --cuda-feature=+ptx80 %s \
// RUN:   | FileCheck %s
// CHECK-LABEL: .entry kernel(
// CHECK: call.uni
// CHECK-NOT: st.{{[bsu]32|param|local}}
// CHECK: ret;
struct Settings {
  int cached, a, b;
};

static __attribute__((device, noinline)) int get(Settings *p, int n) {
  if (p->cached == 0)
    p->cached = p->a * p->b;
  int sum = 0;
  for (int i = 0; i < n; i++) {
    sum += p->cached ^ i;
    asm volatile("" ::: "memory");
  }
  return sum;
}

extern "C" __attribute__((global)) void kernel(const __attribute__((grid_constant)) Settings p, int n, int *out) {
  *out = get(const_cast<Settings *>(&p), n);
}
