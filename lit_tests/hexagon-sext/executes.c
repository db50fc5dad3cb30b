// Under qemu, each intrinsic in the pass's table gives a result that is extended as the table says.
// REQUIRES: qemu-hexagon
// DEFINE: %{cc} = --target=hexagon-unknown-linux-musl -mv67 -ffreestanding -fno-pic -G0 -O1 -I%root/bench/hvx/runtime
// RUN: clang %{cc} -c %root/bench/hvx/runtime/rt.c -o %t.rt.o
// RUN: %clang %{cc} -c %s -o %t.o -Rpass=ferrule-hexagon-sext 2>&1 | FileCheck %s
// RUN: ld.lld -static %t.rt.o %t.o -o %t && qemu-hexagon %t
// CHECK-COUNT-15: remark: removed the extension
static volatile int opaque;
static int wrong;

// The extension through `opaque` is out of the pass's sight.
#define COMPARE(bits, name, ...)                                                                                       \
  do {                                                                                                                 \
    int result = __builtin_HEXAGON_A2_##name(__VA_ARGS__);                                                             \
    opaque = result;                                                                                                   \
    int by_hardware = (int)((unsigned)opaque << (32 - bits)) >> (32 - bits);                                           \
    opaque = (int)((unsigned)result << (32 - bits)) >> (32 - bits);                                                    \
    wrong |= opaque != by_hardware;                                                                                    \
  } while (0)

int main(int argc, char **argv) {
  unsigned x = argc, y = argc;
  for (int i = 0; i < 2000; i++, x = x * 1664525 + 1013904223, y = y * 69069 + 1) {
    int small = (int)x >> i % 32;
    COMPARE(8, satb, small);
    COMPARE(8, sxtb, small);
    COMPARE(9, satub, small);
    COMPARE(16, sath, small);
    COMPARE(16, sxth, small);
    COMPARE(16, asrh, small);
    COMPARE(17, satuh, small);
    COMPARE(16, addh_l16_ll, x, y);
    COMPARE(16, addh_l16_hl, x, y);
    COMPARE(16, addh_l16_sat_ll, x, y);
    COMPARE(16, addh_l16_sat_hl, x, y);
    COMPARE(16, subh_l16_ll, x, y);
    COMPARE(16, subh_l16_hl, x, y);
    COMPARE(16, subh_l16_sat_ll, x, y);
    COMPARE(16, subh_l16_sat_hl, x, y);
  }
  return wrong;
}
