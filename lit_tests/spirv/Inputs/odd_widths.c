#include "expect.h"
#include <limits.h>
#include <string.h>

typedef unsigned __int128 Wide;
// SPIR aligns a wide integer to eight bytes.
typedef struct __attribute__((packed, aligned(8))) {
  long first;
  Wide second;
} Record;

void add_to_three_bytes(char *), mix(Record *);
long saturate(long, long);

int main(void) {
  char bytes[] = "aaaz";
  add_to_three_bytes(bytes);
  EXPECT(!strcmp(bytes, "dcbz"));

  Wide x = (Wide)0x123456789abcdef << 60 | 99, product = ~x * ((Wide)0x100000002 << 64 | 0x300000004);
  Record record = {7, x};
  mix(&record);
  EXPECT(record.first == 7 && record.second == (product ^ product / (product >> 70)));

  EXPECT(saturate(-6, 7) == -42);
  EXPECT(saturate(1L << 40, 1L << 40) == LONG_MAX && saturate(1L << 40, -(1L << 40)) == LONG_MIN);
}
