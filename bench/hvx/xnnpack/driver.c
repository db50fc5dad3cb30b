/* Makes one call for each record on standard input, and writes the memory that the call leaves to standard output.
 * A record is a `struct call`, and then the `size` bytes of memory that start at BASE. */
#include "rt.h"
enum { SYS_READ = 63, READ_WRITE = 3, PRIVATE_FIXED_ANONYMOUS = 0x32 };
enum { BASE = 0x20000000, LIMIT = 1 << 20 };
typedef uint32_t word;
struct call {
  void (*kernel)(word, word, word, word, word, word, word, word, word, word, word, word);
  word size, arguments[12];
};

/* Marks the end of the counted region in the trace. */
__attribute__((noinline)) void after_kernel(void) { __asm__ volatile(""); }

/* Reads or writes all `size` bytes, or returns 0. */
static int transfer(long syscall, long file, long address, long size) {
  for (long done; size; address += done, size -= done)
    if ((done = sys(syscall, file, address, size, 0, 0, 0)) <= 0)
      return 0;
  return 1;
}

int main(int argc, char **argv) {
  if (sys(SYS_MMAP, BASE, LIMIT, READ_WRITE, PRIVATE_FIXED_ANONYMOUS, -1, 0) != BASE)
    return 1;
  for (struct call call; transfer(SYS_READ, 0, (long)&call, sizeof call);) {
    const word *a = call.arguments;
    if (call.size > LIMIT || !transfer(SYS_READ, 0, BASE, call.size))
      return 1;
    call.kernel(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11]);
    after_kernel();
    if (!transfer(SYS_WRITE, 1, BASE, call.size))
      return 1;
  }
  return 0;
}
