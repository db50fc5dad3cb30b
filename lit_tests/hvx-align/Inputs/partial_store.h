// `put` stores the first `n` bytes of a register at any address, in one of several spellings, or nearly does.
#include <hexagon_types.h>
#include <hvx_hexagon_protos.h>

enum Spelling {
  PLAIN,
  BY_AND,
  BY_AND_NOT,
  BY_OR,
  BRANCH_NEGATED,
  BRANCH_ON_LANE,
  BRANCH_BY_XOR,
  BRANCH_BY_SUB,
  BRANCH_BY_OR,
  BRANCH_AT_MOST,
  // The rest store something else.
  OTHER_ROTATION,
  TWO_REGISTERS,
  OTHER_UPPER_VALUE,
  OTHER_UPPER_BLOCK,
  LATE_BRANCH,
  EARLY_BRANCH,
  BRANCH_ON_ADDRESS,
  BRANCH_ON_TWO_BLOCKS,
  BRANCH_ON_ODD_BLOCK,
  WHOLE_SPILL,
  LATE_START,
  LONGER_SPILL,
  DATA_IN_MASK,
  SOME_BITS,
  STORE_BESIDE,
  STORE_BETWEEN,
};

static inline __attribute__((always_inline)) void put(char *p, unsigned n, HVX_Vector v, enum Spelling how) {
  unsigned at = (unsigned)p, lane = at & (how == BRANCH_ON_TWO_BLOCKS ? 255 : 127), end = lane + n;
  HVX_Vector other = Q6_V_vlalign_VVR(v, v, at + 1);
  HVX_Vector turned = how == OTHER_ROTATION ? other : Q6_V_vlalign_VVR(v, how == TWO_REGISTERS ? other : v, at);
  HVX_VectorPred before = Q6_Q_vsetq_R(how == LATE_START ? at | 1 : at), within = Q6_Q_vsetq2_R(end);
  if (how == BRANCH_NEGATED        ? !(end <= 128)
      : how == BRANCH_ON_LANE      ? lane != 0
      : how == BRANCH_BY_XOR       ? (lane ^ 127) < n - 1
      : how == BRANCH_BY_SUB       ? 128 - lane < n
      : how == BRANCH_BY_OR        ? ((end - 1) | 127) == 255
      : how == BRANCH_AT_MOST      ? 129 - n <= lane
      : how == BRANCH_ON_ODD_BLOCK ? end + (at & 128) > 128
      : how == LATE_BRANCH         ? end > 129
      : how == EARLY_BRANCH        ? end >= 128
      : how == BRANCH_ON_ADDRESS   ? at + n > 128
                                   : 128 < end) {
    if (how == WHOLE_SPILL)
      within = Q6_Q_or_QQn(Q6_Q_vcmp_eq_VbVb(v, v), within);
    if (how == BY_OR)
      within = Q6_Q_or_QQ(within, Q6_Q_vsetq_R(1));
    Q6_vmem_QRIV(how == LONGER_SPILL ? Q6_Q_vsetq2_R(end + 1) : within, p + (how == OTHER_UPPER_BLOCK ? 256 : 128),
                 how == OTHER_UPPER_VALUE ? other : turned);
    if (how == STORE_BESIDE)
      p[n - 1] = 0;
    within = Q6_Q_vcmp_eq_VbVb(v, how == DATA_IN_MASK ? other : v);
  }
  if (how == STORE_BETWEEN)
    p[n - 1] = 0;
  if (how == BY_AND)
    Q6_vmem_QRIV(Q6_Q_and_QQ(within, Q6_Q_not_Q(before)), p, turned);
  else if (how == BY_AND_NOT)
    Q6_vmem_QRIV(Q6_Q_and_QQn(within, before), p, turned);
  else if (how == SOME_BITS)
    Q6_vmem_QnRIV(Q6_Q_or_QQn(Q6_V_vand_QR(before, 0xff), within), p, turned);
  else
    Q6_vmem_QnRIV(Q6_Q_or_QQn(before, within), p, turned);
}
