// Each piece of advice works: as written, each kernel gets its remark, and with FOLLOW no generic access is left.
// DEFINE: %{flags} = -O2 -S --offload-device-only -nogpuinc -nogpulib -Rpass-missed=ferrule-infer-as -fno-caret-diagnostics
// DEFINE: %{cuda} = %clang %{flags} --offload-arch=sm_80 --cuda-feature=+ptx80 %s
// DEFINE: %{hip} = %clang %{flags} --offload-arch=gfx1100 -x hip %s
// RUN: %{cuda} -o /dev/null 2>&1 | FileCheck %s --check-prefixes=CHECK,CUDA -DGLOBAL='__nvvm_isspacep_global(p)'
// RUN: %{hip} -o /dev/null 2>&1 | FileCheck %s --check-prefixes=CHECK,HIP \
// RUN:   -DGLOBAL='!__builtin_amdgcn_is_shared(p) && !__builtin_amdgcn_is_private(p)'
// RUN: %{cuda} -DFOLLOW -o - 2>&1 | FileCheck %s --check-prefix=PTX --implicit-check-not=remark: \
// RUN:   --implicit-check-not='{{(ld|st)(\.volatile)?\.(v[24]\.)?[bsuf][0-9]}}' --implicit-check-not=isspacep.global
// RUN: %{hip} -DFOLLOW -o - 2>&1 | FileCheck %s --check-prefix=GCN --implicit-check-not=remark: \
// RUN:   --implicit-check-not='{{flat_(load|store)}}'
// PTX: st.global
// GCN: global_store
#define __device__ __attribute__((device))
#define NOINLINE __device__ __attribute__((noinline))
#define KERNEL extern "C" __attribute__((global)) void
#define IN(space) __attribute__((address_space(space)))

#ifdef __HIP__
#define IS_SHARED(p) __builtin_amdgcn_is_shared(p)
#define IS_GLOBAL(p) !__builtin_amdgcn_is_shared(p) && !__builtin_amdgcn_is_private(p)
#else
#define IS_SHARED(p) __nvvm_isspacep_shared(p)
#define IS_GLOBAL(p) __nvvm_isspacep_global(p)
#endif

#ifdef FOLLOW
#define ASSUME(p) __builtin_assume(IS_GLOBAL(p))
#else
#define ASSUME(p)
#endif

static __attribute__((shared)) int tile[64];
extern "C" __device__ int *take(int);
extern "C" __device__ void show(int **);

static NOINLINE void helper(int *p, int n) { p[n] = n; }

KERNEL unknown_call(int n) {
  // CHECK-DAG: advice.cu:[[@LINE+1]]:{{.*}} comes from `take`{{.*}}; if it is global, put __builtin_assume([[GLOBAL]]) before its use
  int *p = take(n);
  ASSUME(p);
  for (int i = 0; i < n; i++)
    p[i * n] = i;
  helper(p + 1, n);
}

KERNEL unseen_call(int **rows, int n) {
  // CHECK-DAG: advice.cu:[[@LINE+1]]:{{.*}} loaded from global memory, where `take` may put {{.*}} __builtin_assume([[GLOBAL]])
  take(n);
  int *p = rows[n];
  ASSUME(p);
  *p = 1;
}

KERNEL address_gets_out(int **rows, long *places, int n) {
#ifdef FOLLOW
  places[0] = n;
#else
  // CHECK-DAG: advice.cu:[[@LINE+1]]:{{.*}} where this may put a shared or stack address; keep an index
  places[0] = (long)&tile[n];
#endif
  *rows[n] = 1;
}

struct Weights {
  int of[8];
};
#ifdef FOLLOW
static NOINLINE int weigh(int weight, int n) { return weight * n; }
KERNEL struct_by_reference(Weights weights, int *out) { *out = weigh(weights.of[1], *out); }
#else
static NOINLINE int weigh(const Weights &weights, int n) { return weights.of[n]; }
// CUDA-DAG: advice.cu:[[@LINE+1]]:{{.*}} to a struct parameter of the kernel `struct_by_reference`; pass its fields
KERNEL struct_by_reference(Weights weights, int *out) { *out = weigh(weights, *out); }
#endif

KERNEL several_spaces(int *out, int n) {
  // CUDA-DAG: advice.cu:[[@LINE+2]]:{{.*}} branch on its space, as with __nvvm_isspacep_shared(p), and in each branch cast it
  // HIP-DAG: advice.cu:[[@LINE+1]]:{{.*}} branch on its space, as with __builtin_amdgcn_is_shared(p), and in each branch cast it
  int *p = n & 1 ? tile : out;
#ifdef FOLLOW
  if (IS_SHARED(p))
    ((IN(3) int *)p)[n] = 2;
  else
    ((IN(1) int *)p)[n] = 2;
#else
  p[n] = 2;
#endif
}

KERNEL integer(int *out, long offset) {
  take(0);
#ifdef FOLLOW
  int *p = (int *)((char *)out + offset);
#else
  // CHECK-DAG: advice.cu:[[@LINE+1]]:{{.*}} made from an integer; use pointer arithmetic; or, if it is global
  int *p = (int *)((long)out + offset);
#endif
  *p = 3;
}

KERNEL escaped_object() {
  int *p = tile;
#ifdef FOLLOW
  int *copy = p;
  show(&copy);
#else
  // CHECK-DAG: advice.cu:[[@LINE+1]]:{{.*}} escapes to `show`; let only a copy of the object out
  show(&p);
#endif
  *p = 4;
}

KERNEL overwritten_slot(int i, int j) {
  struct {
    int counts[4];
    int *rows[2];
  } table = {{}, {tile + i, tile + j}};
#ifdef FOLLOW
  table.counts[i & 3] = j;
#else
  // CHECK-DAG: advice.cu:[[@LINE+1]]:{{.*}} also written with other data; store only pointers there, and bound the indices
  table.counts[i] = j;
#endif
  *table.rows[j & 1] = table.counts[j & 3];
}

KERNEL no_such_access(int *out, int n) {
  int row[8] = {};
#ifdef FOLLOW
  row[n & 7] = n;
#else
  // CHECK-DAG: advice.cu:[[@LINE+1]]:{{.*}} no access of this kind to {{local|private}} memory; use a plain access
  *(volatile int *)&row[n & 7] = n;
#endif
  *out = row[n / 8 & 7];
}

// HIP makes these internal by itself, so it has no use for the advice to make them static.
#ifdef FOLLOW
#define LINKAGE static
#define UNUSED static
#else
#define LINKAGE __attribute__((weak))
#define UNUSED __attribute__((used))
#endif
// CUDA-DAG: advice.cu:[[@LINE+1]]:{{.*}} other modules may call, `replaceable(int*)`; make it static
LINKAGE NOINLINE void replaceable(int *p) { *p = 5; }
// CHECK-DAG: advice.cu:[[@LINE+1]]:{{.*}} `uncalled(int*)`; {{make it static|call it only by name}}
UNUSED NOINLINE void uncalled(int *p) { *p = 6; }

// CHECK-DAG: advice.cu:[[@LINE+1]]:{{.*}} callers are not all known, `first(int*)`; call it only by name
static NOINLINE void first(int *p) { *p = 7; }
using Writer = void (*)(int *);
extern "C" __device__ Writer choose(Writer);

KERNEL unknown_caller(int *out) {
  replaceable(out);
#ifdef FOLLOW
  first(out);
#else
  choose(first)(out);
#endif
}
