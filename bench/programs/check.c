// What the calls that ferrule-sccp<check> inserts need.
#include <stdio.h>
#include <stdlib.h>

void ferrule_check(int holds, int number) {
  if (!holds) {
    fprintf(stderr, "fact %d does not hold\n", number);
    exit(99);
  }
}

// A checked module defines this too.
__attribute__((common)) volatile char ferrule_check_poison[2] __attribute__((aligned(2)));

__attribute__((destructor)) static void report_poison(void) {
  if (ferrule_check_poison[1])
    fprintf(stderr, "the program computed poison, and no fact was checked after that\n");
}
