/* Process entry and the library routines that compiled code may call. */
#include "rt.h"
int main(int, char **);
__attribute__((used)) void start_c(long *sp) { sys(SYS_EXIT, main(sp[0], (char **)(sp + 1)), 0, 0, 0, 0, 0); }
__asm__(".text\n.globl _start\n_start:\n r0 = r29\n r29 = and(r29, #-128)\n call start_c\n");

void *memmove(void *d, const void *s, size_t n) {
  char *p = d;
  const char *q = s;
  if (p < q)
    for (size_t i = 0; i < n; i++)
      p[i] = q[i];
  else
    while (n--)
      p[n] = q[n];
  return d;
}
void *memcpy(void *d, const void *s, size_t n) { return memmove(d, s, n); }
void *memset(void *d, int c, size_t n) {
  for (char *p = d; n--;)
    *p++ = c;
  return d;
}
