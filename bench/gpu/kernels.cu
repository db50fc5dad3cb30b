// Kernels whose accesses stock LLVM leaves generic. Each thread updates its own word of `words`.
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))
#define KERNEL extern "C" __attribute__((global)) void
#define HELPER static __device__ __attribute__((noinline))
enum { THREADS = 256, ROUNDS = 200 };

static __device__ unsigned thread() { return __nvvm_read_ptx_sreg_tid_x(); }
static __device__ unsigned position() { return __nvvm_read_ptx_sreg_ctaid_x() * THREADS + thread(); }

HELPER void substitute(unsigned *state, const unsigned *table) {
  for (unsigned i = 0; i < 8; i++)
    state[state[i] & 7] += table[state[i] >> 3 & (THREADS - 1)];
}

// A stack array and a shared table, as arguments.
KERNEL arguments(unsigned *words) {
  __shared__ unsigned table[THREADS];
  unsigned state[8];
  table[thread()] = words[position()] * 2654435761u;
  for (unsigned i = 0; i < 8; i++)
    state[i] = words[position()] + i;
  __syncthreads();
  for (int round = 0; round < ROUNDS; round++)
    substitute(state, table);
  words[position()] = state[0] ^ state[5];
}

struct Planes {
  unsigned *rows[2];
};

HELPER unsigned gather(const Planes *planes, unsigned key) {
  for (int i = 0; i < 8; i++)
    key = key * 33 + planes->rows[key >> 9 & 1][key & (THREADS - 1)];
  return key;
}

// Pointers to shared memory, kept in a struct on the stack.
KERNEL in_memory(unsigned *words) {
  __shared__ unsigned even[THREADS], odd[THREADS];
  unsigned key = words[position()];
  even[thread()] = key * 40503, odd[thread()] = ~key;
  __syncthreads();
  // With an initializer, clang would put these addresses in a global table, which PTX forbids.
  Planes planes;
  planes.rows[0] = even, planes.rows[1] = odd;
  for (int round = 0; round < ROUNDS; round++)
    key = gather(&planes, key);
  words[position()] = key;
}
