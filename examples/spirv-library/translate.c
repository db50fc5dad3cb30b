// Usage: translate INPUT.spv [OPTION...] > OUTPUT.bc
#include <ferrule_spirv.h>
#include <stdio.h>
#include <stdlib.h>

// NULL on failure.
static void *read_file(const char *path, size_t *size) {
  FILE *file = fopen(path, "rb");
  if (!file)
    return NULL;
  long length = fseek(file, 0, SEEK_END) ? -1 : ftell(file);
  void *bytes = length < 0 ? NULL : malloc(length + 1);
  rewind(file);
  if (bytes)
    *size = fread(bytes, 1, length, file);
  fclose(file);
  return bytes;
}

int main(int argc, const char *const *argv) {
  if (argc < 2) {
    fprintf(stderr, "usage: translate INPUT.spv [OPTION...] > OUTPUT.bc, for LLVM %u\n", ferrule_spirv_llvm_version());
    return 2;
  }
  size_t size, bitcode_size;
  void *spirv = read_file(argv[1], &size);
  if (!spirv) {
    perror(argv[1]);
    return 1;
  }

  char *message;
  void *bitcode = ferrule_spirv_to_bitcode(spirv, size, argv + 2, &bitcode_size, &message);
  if (message)
    fprintf(stderr, "%s: %s\n", bitcode ? "warning" : "error", message);
  int is_written = bitcode && fwrite(bitcode, 1, bitcode_size, stdout) == bitcode_size && !fflush(stdout);
  free(message);
  free(bitcode);
  free(spirv);
  return !is_written;
}
