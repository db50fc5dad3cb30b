// Compresses the start of a file at several levels, and checks that it comes back.
#include "zstd.h"
#include <stdio.h>
#include <string.h>

enum { BYTES = 1 << 20 };
static char text[BYTES], packed[2 * BYTES], unpacked[BYTES];

int main(int count, char **arguments) {
  FILE *file = count == 2 ? fopen(arguments[1], "rb") : NULL;
  if (!file)
    return 2;
  size_t length = fread(text, 1, BYTES, file);
  const int levels[] = {-5, 1, 3, 5, 7, 12, 16};
  for (size_t i = 0; i < sizeof levels / sizeof *levels; i++) {
    size_t size = ZSTD_compress(packed, sizeof packed, text, length, levels[i]);
    if (ZSTD_isError(size) || ZSTD_decompress(unpacked, BYTES, packed, size) != length ||
        memcmp(text, unpacked, length))
      return 1;
    printf("level %d: %zu bytes\n", levels[i], size);
  }
}
