#include "expect.h"

void flushes(float *x, float factor, float *copy, double *doubled), preserves(float *x, float factor);

int main(void) {
  float tiny = 0x1p-130f, copy;
  double doubled = 0x1p-1050;
  flushes(&tiny, 0x1p20f, &copy, &doubled);
  EXPECT(tiny == 0 && copy == 0x1p-130f && doubled == 0x1p-1049);

  float least = -0x1p-126f, ordinary = 3, other = 0x1p-126f;
  flushes(&least, 0.5f, &copy, &doubled);
  EXPECT(least == 0 && __builtin_signbit(least));
  flushes(&ordinary, 0.5f, &copy, &doubled);
  EXPECT(ordinary == 1.5f);
  preserves(&other, 0.5f);
  EXPECT(other == 0x1p-127f);
}
