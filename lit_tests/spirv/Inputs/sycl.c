#include "expect.h"

typedef struct {
  int less, overflows;
  float doubled;
} Triple;

void k(Triple *, int);
int uses_stack(int length, int rounds);

int main(void) {
  Triple out;
  k(&out, 3);
  EXPECT(out.less == 7 && out.overflows == 0 && out.doubled == 1);
  k(&out, 70000);
  EXPECT(out.less == 0 && out.overflows == 1);
  // Together, the arrays would take 400 MB of stack.
  EXPECT(uses_stack(100000, 1000) == 1000 * 1001 / 2);
}
