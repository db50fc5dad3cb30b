// A caller and its callee each decide by their own limit whether a result fits the registers. With 24 in the kernel, 28
// words would be returned in registers and looked for on the stack. Nine fit, and both sides use v0 to v8.
// DEFINE: %{hip} = %clang -x hip -O2 -S -emit-llvm -o - --offload-device-only -nogpuinc -nogpulib --offload-arch=gfx906 %s
// DEFINE: %{check} = llc -stop-after=finalize-isel | FileCheck %s
// RUN: %{hip} -DLIMIT='amdgpu_flat_work_group_size(1, 256), amdgpu_waves_per_eu(10)' | %{check}
// RUN: %{hip} -DLIMIT='amdgpu_num_vgpr(24)' | %{check}
// CHECK: SI_RETURN implicit $vgpr0, {{.*}}, implicit $vgpr8{{$}}
// CHECK-COUNT-2: SI_CALL{{.*}}, implicit-def $vgpr0, {{.*}}, implicit-def $vgpr8{{$}}
struct State {
  unsigned word[28];
};

static __attribute__((device, noinline)) void mix(State *s, unsigned x) {
#pragma unroll
  for (int i = 0; i < 28; i++)
    s->word[i] = s->word[i] * 3 + x;
}

static __attribute__((device, always_inline)) void run(unsigned *data, unsigned x) {
  State s;
#pragma unroll
  for (int i = 0; i < 28; i++)
    s.word[i] = data[i];
  mix(&s, x);
#pragma unroll
  for (int i = 0; i < 28; i++)
    data[i] = s.word[i];
}

extern "C" __attribute__((global, LIMIT)) void tight(unsigned *data, unsigned x) { run(data, x); }
extern "C" __attribute__((global)) void plain(unsigned *data, unsigned x) { run(data, x); }
