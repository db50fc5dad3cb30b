// Calls each function with every pair of arguments and every active check, and prints a hash of how the calls end.
#include <setjmp.h>
#include <stdbool.h>
#include <stdio.h>

extern int (*const functions[])(int, int, int, short *);
extern const int width;

enum { MOST_CHECKS = 12, MOST_TRIPS = 80 };
static jmp_buf caller;
static int trips;

void fail(int check) { _longjmp(caller, check); }

void require(bool holds) {
  if (!holds)
    _longjmp(caller, -1);
}

void tick(void) { require(++trips < MOST_TRIPS); }

static int outcome(int function, int first, int second, int active) {
  static short slice[64];
  static volatile int cause;
  trips = 0;
  if ((cause = _setjmp(caller)))
    return 1000 + cause;
  return functions[function](first, second, active, slice);
}

int main(void) {
  for (int function = 0; functions[function]; ++function) {
    unsigned hash = 0;
    for (int arguments = 0; arguments < 1 << 2 * width; ++arguments)
      for (int active = 0; active < MOST_CHECKS; ++active)
        hash = hash * 16777619 ^ outcome(function, arguments, arguments >> width, active);
    printf("f%d %x\n", function, hash);
  }
}
