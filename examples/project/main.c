#include <stdio.h>

unsigned word_at(const unsigned *words, unsigned byte);

int main(int count, char **arguments) {
  unsigned words[] = {1, 2, 3, 4}, sum = 0;
  for (int i = 0; i < count; i++)
    sum += word_at(words, i % 4 * 4);
  printf("sum %u\n", sum);
}
