// Two conditional stores that write just the first bytes of a register are one store, which can be a stream.
// Any others may write anywhere, so their loops have no streams.
// RUN: %{plain}
// RUN: %opt -passes=ferrule-hvx-align -S %t.ll -o %t.after.ll
// RUN: %{calls}
#include "Inputs/partial_store.h"
#include "Inputs/vectors.h"

#define KERNEL(name, n, how)                                                                                           \
  void name(char *d, char *a, int trips) { EACH(128) put(d + trip * n, n, (HVX_Vector)AT(a + i), how); }

// CALL: whole(0 | 1 | 127, 8193, 8) runs streams
// CALL: whole(5, 8193, 9) runs streams, original
// CALL: whole(5, 5, 8) runs streams
// CALL: whole(6, 5, 8) runs original
KERNEL(whole, 128, PLAIN)
// CALL: halves_only(0 | 64 | 65, 8193, 8) runs streams
KERNEL(halves_only, 64, PLAIN)
// CALL: quarters(97, 8193, 9) runs streams, original
KERNEL(quarters, 32, PLAIN)

// CALL: by_and(70, 8193, 8) runs streams
KERNEL(by_and, 64, BY_AND)
// CALL: by_and_not(70, 8193, 8) runs streams
KERNEL(by_and_not, 64, BY_AND_NOT)
// CALL: by_or(70, 8193, 8) runs streams
KERNEL(by_or, 64, BY_OR)
// CALL: branch_negated(70, 8193, 8) runs streams
KERNEL(branch_negated, 64, BRANCH_NEGATED)
// CALL: branch_on_lane(70, 8193, 8) runs streams
KERNEL(branch_on_lane, 128, BRANCH_ON_LANE)
// CALL: branch_by_xor(70, 8193, 8) runs streams
KERNEL(branch_by_xor, 64, BRANCH_BY_XOR)
// CALL: branch_by_sub(70, 8193, 8) runs streams
KERNEL(branch_by_sub, 64, BRANCH_BY_SUB)
// CALL: branch_by_or(70, 8193, 8) runs streams
KERNEL(branch_by_or, 64, BRANCH_BY_OR)
// CALL: branch_at_most(70, 8193, 8) runs streams
KERNEL(branch_at_most, 64, BRANCH_AT_MOST)

// CALL: other_rotation(70, 8193, 8) runs original
KERNEL(other_rotation, 64, OTHER_ROTATION)
// CALL: two_registers(70, 8193, 8) runs original
KERNEL(two_registers, 64, TWO_REGISTERS)
// CALL: other_upper_value(70, 8193, 8) runs original
KERNEL(other_upper_value, 64, OTHER_UPPER_VALUE)
// CALL: other_upper_block(70, 8193, 8) runs original
KERNEL(other_upper_block, 64, OTHER_UPPER_BLOCK)
// CALL: late_branch(70, 8193, 8) runs original
KERNEL(late_branch, 64, LATE_BRANCH)
// CALL: early_branch(70, 8193, 8) runs original
KERNEL(early_branch, 64, EARLY_BRANCH)
// CALL: branch_on_address(70, 8193, 8) runs original
KERNEL(branch_on_address, 64, BRANCH_ON_ADDRESS)
// CALL: branch_on_two_blocks(70, 8193, 8) runs original
KERNEL(branch_on_two_blocks, 64, BRANCH_ON_TWO_BLOCKS)
// CALL: branch_on_odd_block(70, 8193, 8) runs original
KERNEL(branch_on_odd_block, 64, BRANCH_ON_ODD_BLOCK)
// CALL: whole_spill(70, 8193, 8) runs original
KERNEL(whole_spill, 64, WHOLE_SPILL)
// CALL: late_start(70, 8193, 8) runs original
KERNEL(late_start, 64, LATE_START)
// CALL: longer_spill(70, 8193, 8) runs original
KERNEL(longer_spill, 64, LONGER_SPILL)
// CALL: data_in_mask(70, 8193, 8) runs original
KERNEL(data_in_mask, 64, DATA_IN_MASK)
// CALL: some_bits(70, 8193, 8) runs original
KERNEL(some_bits, 64, SOME_BITS)
// CALL: store_beside(70, 8193, 8) runs original
KERNEL(store_beside, 64, STORE_BESIDE)
// CALL: store_between(70, 8193, 8) runs original
KERNEL(store_between, 64, STORE_BETWEEN)
