#include "expect.h"

int widen_directly(int x), widen_indirectly(int (*)(signed char), int x);
long forward(long (*)(long *), long *), passes_aligned(void), passes_twin(void);

// Once it is optimized, this relies on its caller to extend the argument.
int widen(signed char x) { return x; }

static long numbers[2];
static long is_numbers(long *address) { return address == numbers; }

int main(void) {
  EXPECT(widen_directly(0x12ff) == -1);
  EXPECT(widen_indirectly(widen, 0x12ff) == -1);
  EXPECT(forward(is_numbers, numbers) == 1);
  EXPECT(passes_twin() == 7);
  EXPECT(passes_aligned() == 7);
}
