#include <stdio.h>

// Every caller passes a multiple of four, which only the link can know.
__attribute__((noinline)) unsigned word_at(const unsigned *words, unsigned byte) {
  if (byte % 4 != 0)
    puts("misaligned offset");
  return words[byte / 4];
}
