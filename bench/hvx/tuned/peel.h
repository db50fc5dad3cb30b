/* Output loop started at the first aligned byte of d, so that results need no shift.
 * The first and last vectors are computed separately and overlap the loop's stores.
 * The including file supplies ELEM, struct state, start(), step() and direct(). */
KERNEL(u8, u8) {
  int bytes = n * ELEM, skip = -(int)d & 127, count = (bytes - skip) >> 7;
  if (bytes <= 0)
    return;
  U(d) = direct(a, b, s * ELEM, 0);
  U(d + bytes - 128) = direct(a, b, s * ELEM, bytes - 128);
  if (count <= 0)
    return;
  struct state st = start(a, b, s * ELEM, skip);
  V *out = (V *)(d + skip);
#pragma unroll UNROLL
  for (int i = 0; i < count; i++)
    *out++ = step(&st);
}
