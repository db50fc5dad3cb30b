#include "expect.h"
#include <math.h>
#include <string.h>

void lrint_f64(long *, double *), lround_f64(long *, double *), fptosi_sat_f64(unsigned long *, double *);
void canonicalize_f32(unsigned *, unsigned *), modf_f64(double *, double *) __attribute__((weak));

int main(void) {
  double numbers[] = {2.5, -2.5, 3.5, 0.49999999999999994, -0.0, -7, 0x1p52 + 1, -INFINITY};
  for (double *x = numbers; x < numbers + sizeof numbers / sizeof *x; x++) {
    long rounded;
    if (isfinite(*x)) {
      lrint_f64(&rounded, x), EXPECT(rounded == lrint(*x));
      lround_f64(&rounded, x), EXPECT(rounded == lround(*x));
    }
    if (LLVM >= 21) {
      double found[2], wanted[2];
      wanted[0] = modf(*x, &wanted[1]);
      modf_f64(found, x), EXPECT(!memcmp(found, wanted, sizeof found));
    }
  }
  unsigned long wide[2];
  fptosi_sat_f64(wide, &(double){1e30}), EXPECT(wide[0] == -1ul && (unsigned)wide[1] == 0x7fffffff);
  unsigned bits;
  canonicalize_f32(&bits, &(unsigned){0x7f800001}), EXPECT(bits == 0x7fc00001);
  canonicalize_f32(&bits, &(unsigned){0x80000001}), EXPECT(bits == 0x80000001);
}
