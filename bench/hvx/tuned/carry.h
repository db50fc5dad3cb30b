/* Output loop that shifts results onto aligned blocks, with a masked first and last store.
 * The including file supplies ELEM, struct state, start() and step(). */
KERNEL(u8, u8) {
  int count = n * ELEM >> 7, at = (int)d;
  if (count <= 0)
    return;
  struct state st = start(a, b, s * ELEM, 0);
  V *out = BLOCK(d), prev = step(&st);
  Q6_vmem_QnRIV(Q6_Q_vsetq_R(at), out++, Q6_V_vlalign_VVR(prev, prev, at));
#pragma unroll UNROLL
  for (int i = 1; i < count; i++) {
    V v = step(&st);
    *out++ = Q6_V_vlalign_VVR(v, prev, at);
    prev = v;
  }
  if (at & 127)
    Q6_vmem_QRIV(Q6_Q_vsetq_R(at), out, Q6_V_vlalign_VVR(prev, prev, at));
}
