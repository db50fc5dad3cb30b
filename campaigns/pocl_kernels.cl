// Each kernel runs as two work-groups of 16, and gives the same results whatever their order. It must write the same
// when PoCL compiles this source as when it gets SPIR-V.
#define KERNEL(name, ...)                                                                                              \
  __attribute__((intel_reqd_sub_group_size(8))) kernel void name(global const uint *in,                                \
                                                                 global uint *all __VA_OPT__(, ) __VA_ARGS__)
#define BEGIN                                                                                                          \
  uint id = get_global_id(0), x = in[id];                                                                              \
  global uint *out = all + 32 * id
#define PUT(value) *out++ = (value)
#define PUT_FLOAT(value) PUT(as_uint(value))
#define PUT_ALL(values) vstore4(as_uint4(values), 0, out), out += 4

// The source gets the values that the runner gives the SPIR-V.
#ifdef __SPIR__
#define DECLARE(type) __attribute__((overloadable)) type __spirv_SpecConstant(int, type)
DECLARE(bool);
DECLARE(char);
DECLARE(short);
DECLARE(int);
DECLARE(long);
DECLARE(float);
DECLARE(double);
#define SPECIAL(id, type, given) __spirv_SpecConstant(id, (type)0)
#else
#define SPECIAL(id, type, given) (type)(given)
#endif

KERNEL(constants) {
  BEGIN;
  PUT(SPECIAL(1, bool, 1) ? x : 0), PUT(SPECIAL(2, char, -3) + x), PUT(SPECIAL(3, short, -300) + x);
  PUT(SPECIAL(4, int, -70000) * x), PUT(SPECIAL(5, long, -0x123456789) >> (x & 31));
  PUT_FLOAT(SPECIAL(6, float, 1.5) * id), PUT(SPECIAL(7, double, 0.25) * x), PUT(SPECIAL(8, int, 0) + 1);
}

KERNEL(work_items) {
  BEGIN;
  PUT(get_local_id(0)), PUT(get_group_id(0)), PUT(get_num_groups(0)), PUT(get_local_size(0)), PUT(get_work_dim());
  PUT(get_global_size(0)), PUT(get_global_offset(0)), PUT(get_local_linear_id()), PUT(get_global_linear_id());
  PUT(get_enqueued_local_size(0)), PUT(get_sub_group_size()), PUT(get_max_sub_group_size()), PUT(get_sub_group_id());
  PUT(get_num_sub_groups()), PUT(get_enqueued_num_sub_groups()), PUT(get_sub_group_local_id());
}

#define COLLECTIVES(group, operation)                                                                                  \
  PUT(group##_reduce_##operation(x)), PUT(group##_reduce_##operation((int)x));                                         \
  PUT(group##_scan_inclusive_##operation(x)), PUT(group##_scan_exclusive_##operation((int)x));                         \
  PUT(group##_reduce_##operation((ulong)x << 20) >> 24), PUT_FLOAT(group##_reduce_##operation((float)(x & 255)))

KERNEL(sub_group_arithmetic) {
  BEGIN;
  COLLECTIVES(sub_group, add);
  COLLECTIVES(sub_group, min);
  COLLECTIVES(sub_group, max);
}

KERNEL(work_group_arithmetic) {
  BEGIN;
  COLLECTIVES(work_group, add);
  COLLECTIVES(work_group, min);
  COLLECTIVES(work_group, max);
}

KERNEL(votes) {
  BEGIN;
  PUT(!sub_group_any(id == 3)), PUT(!sub_group_all(id != 9)), PUT(!work_group_any(id == 3));
  PUT(!work_group_all(id != 20)), PUT(sub_group_broadcast(x, 2)), PUT(work_group_broadcast(x, 5));
  PUT(sub_group_ballot(x & 1).x);
}

KERNEL(shuffles) {
  BEGIN;
  PUT(sub_group_shuffle(x, x & 7)), PUT(sub_group_shuffle_xor(x, 3)), PUT_FLOAT(sub_group_shuffle((float)id, 1));
  PUT(intel_sub_group_shuffle(x, ~x & 7)), PUT(intel_sub_group_shuffle_xor(x, 5));
  PUT(intel_sub_group_shuffle_down(x, id, 3)), PUT(intel_sub_group_shuffle_up(id, x, 3));
}

KERNEL(blocks) {
  BEGIN;
  uint first = id & ~7;
  PUT(intel_sub_group_block_read(in + first)), PUT(intel_sub_group_block_read2(in + first).y);
  intel_sub_group_block_write(all + 32 * first + 16, x);
}

KERNEL(old_atomics) {
  BEGIN;
  atomic_add(all, x), atomic_sub(all + 1, x), atomic_inc(all + 2), atomic_dec(all + 3), atomic_max(all + 4, x);
  atomic_min((global int *)all + 5, x), atomic_or(all + 6, 1 << id), atomic_xor(all + 7, x);
  atom_add((global ulong *)all + 4, (ulong)x << 8), atom_max((global long *)all + 5, (long)x - 99);
  out += 16;
  atomic_xchg(out, x), atomic_and(out, 0xff0), out[2] = atomic_cmpxchg(out + 1, 0, x) + 1;
}

KERNEL(new_atomics) {
  BEGIN;
  local atomic_int total;
  if (get_local_id(0) == 0)
    atomic_init(&total, 0);
  work_group_barrier(CLK_LOCAL_MEM_FENCE);
  atomic_fetch_add_explicit(&total, x, memory_order_acq_rel, memory_scope_work_group);
  work_group_barrier(CLK_LOCAL_MEM_FENCE);
  PUT(atomic_load_explicit(&total, memory_order_acquire, memory_scope_work_group));
  global atomic_uint *own = (global atomic_uint *)out + 16;
  atomic_store(own, x), PUT(atomic_exchange(own, 5)), PUT(atomic_fetch_min(own, x)), PUT(atomic_fetch_max(own, 9));
  uint expected = id & 1 ? 9 : 8;
  PUT(atomic_compare_exchange_strong(own, &expected, x)), PUT(expected);
  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_seq_cst, memory_scope_device);
}

KERNEL(flags) {
  BEGIN;
  global atomic_flag *flag = (global atomic_flag *)out + 16;
  PUT(atomic_flag_test_and_set(flag) + 1), PUT(atomic_flag_test_and_set(flag));
  atomic_flag_clear(flag), PUT(atomic_flag_test_and_set(flag));
}

KERNEL(copies) {
  BEGIN;
  local uint tile[32];
  event_t events[] = {async_work_group_copy(tile, in, 16, 0), async_work_group_strided_copy(tile + 16, in, 16, 2, 0)};
  wait_group_events(2, events);
  prefetch(in, 4), PUT(tile[31 - id]);
}

constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
constant sampler_t linear = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;

KERNEL(float_images, read_only image2d_t plane, read_only image3d_t volume, write_only image2d_t result) {
  BEGIN;
  int2 at = (int2)(id & 7, id >> 3);
  PUT_ALL(read_imagef(plane, at)), PUT_ALL(read_imagef(plane, nearest, at * 3 - 4));
  PUT_ALL(read_imagef(plane, linear, convert_float2(at) * 0.25f));
  PUT_ALL(read_imagef(volume, nearest, (int4)(at, id & 1, 0)));
  PUT(get_image_width(plane)), PUT(get_image_height(plane)), PUT(get_image_depth(volume)), PUT(get_image_dim(plane).y);
  PUT(get_image_channel_order(plane)), PUT(get_image_channel_data_type(plane));
  write_imagef(result, at, (float4)(id, 1, 2, 3));
}

KERNEL(integer_images, read_only image2d_array_t layers, read_only image1d_t line, write_only image2d_t result) {
  BEGIN;
  int2 at = (int2)(id & 7, id >> 3);
  PUT_ALL(read_imagei(layers, nearest, (int4)(at, id & 1, 0))), PUT(get_image_array_size(layers));
  PUT_ALL(read_imageui(line, (int)id & 7)), PUT(get_image_width(line));
  write_imageui(result, at, (uint4)(x, id, 300, 3));
}

typedef struct {
  char tag;
  float weight;
  long offset;
} Settings;

KERNEL(structs, Settings settings) {
  BEGIN;
  PUT(settings.tag + x), PUT_FLOAT(settings.weight), PUT(settings.offset >> 8);
}
