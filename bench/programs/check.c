// What the calls that ferrule-sccp<check> inserts need.
#include <stdio.h>
#include <stdlib.h>

void ferrule_check(int holds, int number) {
  if (!holds) {
    fprintf(stderr, "fact %d does not hold\n", number);
    exit(99);
  }
}
