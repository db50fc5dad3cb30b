// Calls the functions of values.spvasm.
#include <stdio.h>

int signed_dot(int, int), unsigned_dot(int, int), saturating_dot(int, int), repack(int);
float quantize(float), through_halves(unsigned short *, float);

int main(void) {
  unsigned short halves[4] = {0};
  float back = through_halves(halves, 1.0001f);
  printf("dots: %d %d %d\n", signed_dot(0x01ff, 0x0302), unsigned_dot(0x01ff, 0x0302), saturating_dot(1, 1));
  printf("quantized: %g %g %g\n", quantize(1.001f), quantize(1e-6f), quantize(1e6f));
  printf("repacked: %d\nhalves: %x %x %x %g\n", repack(7), halves[1], halves[2], halves[3], back);
}
