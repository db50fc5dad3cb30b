// The builtins that kernels.cl calls.
#define BUILTIN __attribute__((overloadable))
BUILTIN int any(int4 v) { return (v.x | v.y | v.z | v.w) < 0; }
BUILTIN float2 fabs(float2 v) { return as_float2(as_uint2(v) & 0x7fffffff); }
BUILTIN char4 rotate(char4 v, char4 by) { return v << by | as_char4(as_uchar4(v) >> as_uchar4((char)8 - by)); }
BUILTIN uint8 max(uint8 a, uint8 b) { return a > b ? a : b; }
BUILTIN int convert_int_rtn(float x) { return (int)x - ((int)x > x); }
BUILTIN short convert_short_sat(float x) { return x > 32767 ? 32767 : x < -32768 ? -32768 : (short)x; }
BUILTIN float convert_float_rtz(uint x) { return x >> 24 ? x & ~0u << (8 - __builtin_clz(x)) : x; }

// Only one work-item runs at a time.
#define UPDATE(new)                                                                                                    \
  __typeof__(*p + 0) old = *p;                                                                                         \
  *p = new;                                                                                                            \
  return old
BUILTIN int atomic_inc(volatile local int *p) { UPDATE(old + 1); }
BUILTIN uint atomic_add(volatile global uint *p, uint x) { UPDATE(old + x); }
BUILTIN uint atomic_max(volatile global uint *p, uint x) { UPDATE(old > x ? old : x); }
BUILTIN int atomic_min(volatile global int *p, int x) { UPDATE(old < x ? old : x); }
BUILTIN uint atomic_cmpxchg(volatile global uint *p, uint expected, uint x) { UPDATE(old == expected ? x : old); }
