#include "expect.h"

extern int count;
int pick(int which, int x), call_back(int (*)(int), int x), passes_copy(int x);

static int negate(int x) { return -x; }

int main(void) {
  EXPECT(count == 1);
  EXPECT(pick(0, 7) == 14 && pick(1, 7) == 49);
  EXPECT(call_back(negate, 5) == -5);
  EXPECT(passes_copy(21) == 42);
}
