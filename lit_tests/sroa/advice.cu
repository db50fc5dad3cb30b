// Each piece of advice works: as written, each kernel gets its remark at the right line, and with FOLLOW it gains.
// DEFINE: %{cuda} = %clang -O2 -S -o - --offload-device-only -nogpuinc -nogpulib --offload-arch=sm_80 \
// DEFINE:   --cuda-feature=+ptx80 -Wno-unknown-cuda-version -Rpass-missed=ferrule-sroa -fno-caret-diagnostics %s
// RUN: %{cuda} 2>&1 | FileCheck %s
// RUN: %{cuda} -DFOLLOW -emit-llvm 2>&1 | FileCheck %s --check-prefix=FOLLOWED
#define HELPER static __attribute__((device, noinline))
#define KERNEL extern "C" __attribute__((global)) void

struct State {
  int table[4], count;
};

HELPER void mix(State *s, int x) { s->count = s->count * x + s->table[1]; }

HELPER void record(State *s, int i) {
#ifdef FOLLOW
  i &= 3;
#endif
  // CHECK-DAG: advice.cu:[[@LINE+1]]:{{.*}} 'bound': the place or length {{.*}} so bound the index, or unroll its loop
  s->table[i] = s->count++;
}

// The table stays, and the count leaves.
// FOLLOWED-NOT: {{'choose'|'unroll'}}
// FOLLOWED-LABEL: void @bound(
// FOLLOWED: call {{.*}}record{{.*}}.sroa
KERNEL bound(int *data) {
  State s = {{}, data[0]};
  record(&s, data[1]);
  data[0] = s.count + s.table[2];
}

// FOLLOWED-LABEL: void @choose(
// FOLLOWED-NOT: alloca
// FOLLOWED: ret void
KERNEL choose(int *data) {
  State a = {{1, data[0]}, 2}, b = {{3, data[1]}, 4};
  mix(&a, 5);
  mix(&b, 6);
#ifdef FOLLOW
  State chosen = {{0, data[2] ? a.table[1] : b.table[1]}, data[2] ? a.count : b.count};
  State *s = &chosen;
#else
  // CHECK-DAG: advice.cu:[[@LINE+1]]:{{.*}} 'choose': a pointer is chosen among several objects; choose between values
  State *s = data[2] ? &a : &b;
#endif
  mix(s, 7);
  data[0] = s->count;
}

HELPER void stir(int *words) {
#ifdef FOLLOW
#pragma unroll
#else
#pragma nounroll
#endif
  for (int i = 0; i < 4; i++)
    // CHECK-DAG: advice.cu:[[@LINE+1]]:{{.*}} 'unroll': the place or length {{.*}} or unroll its loop
    words[i] *= 3;
}

// FOLLOWED-LABEL: void @unroll(
// FOLLOWED-NOT: alloca
// FOLLOWED: ret void
KERNEL unroll(int *data) {
  int words[4] = {data[0], data[1], data[2], data[3]};
  stir(words);
  data[0] = words[0] ^ words[3];
}
