// Each kernel runs as four groups of eight, reads 32 random words of `in`, and writes 8 words an item.
#define KERNEL(name) kernel void name(global const uint *in, global uint *all)
#define OUT (all + 8 * get_global_id(0))
#define X in[get_global_id(0)]
#define Y in[31 - get_global_id(0)]

KERNEL(arithmetic) {
  int a = X, b = Y | 1;
  ulong wide = (ulong)X * Y;
  OUT[0] = X * Y - (X ^ ~Y), OUT[1] = a / 2 / b + a / 2 % b, OUT[2] = X / (uint)b + X % (uint)b;
  OUT[3] = X << Y ^ X >> Y ^ a >> Y, OUT[4] = wide >> 29, OUT[5] = (char)a * (ushort)b;
  OUT[6] = as_uint((a >> 8) / 3.f - (float)Y), OUT[7] = (a < b) + 2 * (X >= Y) + 4 * (as_float(X) != as_float(Y));
}

KERNEL(conversions) {
  float real = (int)X / 512.f;
  OUT[0] = (int)real, OUT[1] = (uint)(real * real / 1e5f), OUT[2] = as_uint((float)((ulong)X << 31 | Y));
  OUT[3] = as_uint((float)((double)X / 7)), OUT[4] = (long)(short)X >> 20, OUT[5] = convert_int_rtn(real);
  OUT[6] = convert_short_sat(real), OUT[7] = as_uint(convert_float_rtz(X));
}

KERNEL(vectors) {
  uint4 v = (uint4)(X, Y, X + Y, 7);
  uchar16 bytes = as_uchar16(v * v.wzyx);
  uint8 wide = (uint8)(v.zw, as_uint4(bytes.sfedcba9876543210 + (uchar)3), v.lo);
  wide = wide > (uint8)X ? wide.s76543210 : wide >> 3;
#if __clang_major__ == 23
  // Its SPIR-V back end makes `any` test the whole of each lane, and not the sign.
  wide[Y & 7] = wide[X & 7] + any(as_int4(v) >> 31);
#else
  wide[Y & 7] = wide[X & 7] + any(as_int4(v));
#endif
  // These vectors cross to a library that clang compiled, in the C convention.
  wide.s01 ^= as_uint2(fabs(as_float2(v.xy) * 0 - 1)), wide.s2 ^= as_uint(rotate(as_char4(bytes.s0123), (char4)3));
  ((global uint8 *)all)[get_global_id(0)] = max(wide, wide.s12345670 >> 1);
}

typedef struct {
  char tag;
  long sum;
  uint history[3];
} State;

static __attribute__((noinline)) State advance(State state, uint by) {
  state.history[by % 3] += by, state.sum = state.sum * 3 - by, state.tag ^= by;
  return state;
}

KERNEL(control_flow) {
  constant uint primes[5] = {2, 3, 5, 7, 11};
  State state = {1, -2, {3, 4, 5}};
  for (uint i = X & 63; i != 1 && state.tag != 9; i = i & 1 ? 3 * i + 1 : i / 2 + (i == 0)) {
    switch (i % 7) {
    case 0:
    case 3:
      continue;
    case 5:
      state.tag++;
    default:
      state = advance(state, i * primes[i % 5]);
    }
  }
  OUT[0] = state.tag, OUT[1] = state.sum, OUT[2] = state.sum >> 32, OUT[3] = state.history[Y % 3];
}

static void meet(void) { barrier(CLK_LOCAL_MEM_FENCE); }

KERNEL(local_memory) {
  local uint sums[8];
  size_t me = get_local_id(0);
  sums[me] = X;
  for (size_t step = 1; step < get_local_size(0); step *= 2) {
    meet();
    uint left = me >= step ? sums[me - step] : 0;
    meet();
    sums[me] += left;
  }
  meet();
  OUT[0] = sums[7 - me], OUT[1] = get_group_id(0) * get_num_groups(0) + get_global_size(0);
}

KERNEL(atomics) {
  local int count;
  if (get_local_id(0) == 0)
    count = 5;
  meet();
  OUT[4] = atomic_inc(&count), OUT[5] = atomic_add(all, X), OUT[6] = atomic_max(all + 1, Y);
  atomic_min((global int *)all + 2, (int)X);
  OUT[7] = atomic_cmpxchg(all + 3, all[3] + (X & 1), Y);
}
