// In OpenCL C 2.0 a pointer with no address space is generic, so stock LLVM makes `scale` use flat accesses.
static __attribute__((noinline)) void scale(float *to, const float *from, float factor) { *to = *from * factor; }

kernel void transpose(global float *matrix, float factor) {
  local float tile[16][16];
  size_t x = get_local_id(0), y = get_local_id(1);
  global float *element = matrix + 256 * get_group_id(0) + 16 * y + x;
  scale(&tile[y][x], element, sqrt(factor));
  barrier(CLK_LOCAL_MEM_FENCE);
  scale(element, &tile[x][y], 2);
}
