// The calls that the instructions of opencl2.spvasm stand for.
#pragma OPENCL EXTENSION cl_khr_gl_msaa_sharing : enable
kernel void k(global int *g, local int *l, read_only pipe int in, write_only pipe int out, image2d_t image,
              image2d_array_depth_t shadow, image2d_msaa_t multi, write_only image3d_t cube,
              read_write image1d_buffer_t buffer) {
  int *p = g;
  get_global_linear_id(), get_enqueued_local_size(0), get_sub_group_local_id(), get_sub_group_eq_mask();

  const memory_order order = memory_order_relaxed;
  const memory_scope scope = memory_scope_device;
  atomic_int *a = (atomic_int *)p;
  atomic_load_explicit(a, order, scope), atomic_store_explicit(a, 1, order, scope);
  atomic_exchange_explicit(a, 1, order, scope), atomic_fetch_sub_explicit(a, 1, order, scope);
  atomic_compare_exchange_strong_explicit(a, p, 1, order, order, scope);
  atomic_fetch_max_explicit((atomic_uint *)p, 1u, order, scope);
  atomic_flag_test_and_set_explicit(a, order, scope), atomic_flag_clear_explicit(a, order, scope);
  atomic_work_item_fence(0, order, scope), work_group_barrier(0, scope), sub_group_barrier(0, scope);
  to_local(p), get_fence(p);

  work_group_all(1), sub_group_any(1), work_group_broadcast(1.f, 0, 0), sub_group_broadcast(1, 1);
  work_group_scan_inclusive_min(1u), sub_group_scan_exclusive_add(1.f);
  sub_group_elect(), sub_group_non_uniform_all_equal(1.f);
  uint4 votes = sub_group_ballot(1);
  sub_group_ballot_inclusive_scan(votes), sub_group_ballot_bit_extract(votes, 1), sub_group_ballot_find_msb(votes);
  sub_group_shuffle_xor(1l, 1), sub_group_clustered_reduce_mul(1, 4), sub_group_non_uniform_reduce_logical_xor(1);
  sub_group_clustered_rotate(1, 1, 4);
  event_t copy = async_work_group_strided_copy(l, g, 8, 8, 0);
  wait_group_events(1, &copy);

  const sampler_t nearest = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
  read_imagef(image, nearest, (float2)0, 1.5f), read_imagei(image, nearest, (float2)0, (float2)0, (float2)0);
  read_imagef(shadow, nearest, (float4)0), read_imageui(multi, (int2)0, 1), read_imagef(buffer, 1);
  write_imageui(cube, (int4)0, (uint4)0);
  get_image_width(shadow), get_image_height(shadow), get_image_array_size(shadow);
  get_image_width(cube), get_image_height(cube), get_image_depth(cube);
  get_image_channel_order(image), get_image_channel_data_type(image);
  get_image_num_mip_levels(image), get_image_num_samples(multi);

  read_pipe(in, p);
  reserve_id_t slots = reserve_write_pipe(out, 1);
  is_valid_reserve_id(slots), write_pipe(out, slots, 0, p), commit_write_pipe(out, slots);
  sub_group_commit_read_pipe(in, work_group_reserve_read_pipe(in, 1));
  get_pipe_num_packets(in), get_pipe_max_packets(out);

  size_t sizes[2];
  queue_t queue = get_default_queue();
  ndrange_t range = ndrange_1D(8, 8, 8), area = ndrange_2D(sizes, sizes, sizes);
  clk_event_t user = create_user_event();
  void (^const child)(void) = ^{
  };
  enqueue_kernel(queue, 0, range, 1, &user, &user, child);
  enqueue_kernel(queue, 0, area, 1, &user, &user,
                 ^(local void *scratch){
                 },
                 4u);
  enqueue_marker(queue, 1, &user, &user);
  get_kernel_work_group_size(child), get_kernel_preferred_work_group_size_multiple(child);
  get_kernel_sub_group_count_for_ndrange(range, child), get_kernel_max_sub_group_size_for_ndrange(range, child);
  is_valid_event(user), retain_event(user), set_user_event_status(user, 0);
  capture_event_profiling_info(user, 1, g), release_event(user);
}
