#include "expect.h"

unsigned short narrow(float), triple_as_half(float);
float widen(unsigned short);

static float with_bits(unsigned bits) {
  union {
    unsigned bits;
    float number;
  } both = {bits};
  return both.number;
}

int main(void) {
  for (unsigned bits = 0; bits < 0x7f80; bits++) {
    EXPECT(widen(bits | 0x8000) == -with_bits(bits << 16));
    EXPECT(narrow(with_bits(bits << 16 | 0x7fff)) == bits && narrow(with_bits(bits << 16 | 0x8001)) == bits + 1);
    EXPECT(narrow(with_bits(bits << 16 | 0x8000)) == bits + bits % 2);
  }
  EXPECT(__builtin_isnan(widen(narrow(with_bits(0x7f800001)))) && __builtin_isnan(widen(narrow(with_bits(-1)))));
  // 1.501 becomes 1.5, and 0x4480 is 4.5.
  EXPECT(triple_as_half(1.501f) == 0x4480);
}
