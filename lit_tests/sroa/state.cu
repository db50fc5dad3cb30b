// A state that a helper updates at constant offsets lives in registers, with the helper still out of line.
// DEFINE: %{compile} = %clang -O2 -S -o - --offload-device-only -nogpuinc -nogpulib %s
// DEFINE: %{cuda} = %{compile} --offload-arch=sm_80 --cuda-feature=+ptx80
// DEFINE: %{hip} = %clang -x hip -O2 -S -o - --offload-device-only -nogpuinc -nogpulib --offload-arch=gfx1100 %s
// RUN: %{cuda} | FileCheck %s --check-prefix=PTX --implicit-check-not=.local
// RUN: %{hip} | FileCheck %s --check-prefix=AMD --implicit-check-not='{{(buffer|scratch|flat)_(load|store)}}'
// PTX: call.uni
// AMD: s_swappc

// Stock LLVM leaves it on the stack.
// RUN: env FERRULE_PASSES=none %{cuda} | FileCheck %s --check-prefix=STOCK
// STOCK: .local

// A link follows, so on AMDGPU the pass waits for it.
// RUN: %{hip} -fgpu-rdc -emit-llvm | FileCheck %s --check-prefix=EARLY --implicit-check-not=.sroa
// EARLY: alloca %struct.State

// The debugger finds the state's words in registers.
// RUN: %{cuda} -g --cuda-noopt-device-debug -emit-llvm | opt -S | FileCheck %s --check-prefix=DEBUG
// DEBUG: #dbg_value(i32 %{{.*}}, [[STATE:![0-9]+]], !DIExpression(DW_OP_LLVM_fragment, 96, 32)
// DEBUG: [[STATE]] = !DILocalVariable(name: "state",
#ifdef __HIP__
#define THREAD __builtin_amdgcn_workitem_id_x()
#else
#define THREAD __nvvm_read_ptx_sreg_tid_x()
#endif

struct State {
  unsigned word[4], count;
};

static __attribute__((device, noinline)) void absorb(State *s, const unsigned *block) {
#pragma unroll
  for (int i = 0; i < 4; i++)
    s->word[i] = (s->word[(i + 1) & 3] ^ block[i]) * 2654435761u + s->count;
  s->count++;
}

extern "C" __attribute__((global)) void hash(unsigned *data, int n) {
  State state = {{1, 2, 3, (unsigned)THREAD}, 0};
  for (int i = 0; i < n; i++) {
    unsigned block[4] = {data[i], data[i + n], state.word[0], 9};
    absorb(&state, block);
  }
  data[THREAD] = state.word[0] ^ state.word[3];
}
