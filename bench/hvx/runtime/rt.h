/* Minimal freestanding runtime for Hexagon Linux user mode. */
#ifndef RT_H
#define RT_H
#include <stddef.h>
#include <stdint.h>
enum { SYS_WRITE = 64, SYS_EXIT = 94, SYS_SIGACTION = 134, SYS_MMAP = 222, SYS_MPROTECT = 226 };
/* The emulated target uses 64 KiB pages. */
enum { PAGE = 65536 };

void *memcpy(void *, const void *, size_t);

static inline long sys(long nr, long a, long b, long c, long d, long e, long f) {
  register long r0 __asm__("r0") = a, r1 __asm__("r1") = b, r2 __asm__("r2") = c;
  register long r3 __asm__("r3") = d, r4 __asm__("r4") = e, r5 __asm__("r5") = f;
  register long r6 __asm__("r6") = nr;
  __asm__ volatile("trap0(#1)" : "+r"(r0) : "r"(r1), "r"(r2), "r"(r3), "r"(r4), "r"(r5), "r"(r6) : "memory");
  return r0;
}
static inline void put(const char *s) {
  long n = 0;
  while (s[n])
    n++;
  sys(SYS_WRITE, 1, (long)s, n, 0, 0, 0);
}
static inline void put_hex(uint32_t x) {
  char b[10];
  for (int i = 0; i < 8; i++)
    b[i] = "0123456789abcdef"[x >> (28 - 4 * i) & 15];
  b[8] = ' ', b[9] = 0;
  put(b);
}
/* Read/write pages between two inaccessible pages. */
static inline uint8_t *guarded_pages(int count) {
  uint8_t *p = (uint8_t *)sys(SYS_MMAP, 0, (count + 2) * PAGE, 0, 0x22, -1, 0);
  if (sys(SYS_MPROTECT, (long)p + PAGE, count * PAGE, 3, 0, 0, 0))
    sys(SYS_EXIT, 99, 0, 0, 0, 0, 0);
  return p + PAGE;
}
static inline uint8_t *guarded_page(void) { return guarded_pages(1); }
#endif
