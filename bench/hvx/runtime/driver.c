/* Runs `kernel` against `reference`.
 *   c N M  one call for counting: N elements, misaligned if M is 1
 *   v      value checks with buffers far from any page edge
 *   g      the same checks with buffers in the first or last 128-byte block of a guarded page */
#include "kernel.h"
#include "rt.h"
typedef void kernel_fn(void *, const void *, const void *, int, int);
kernel_fn kernel, reference;
extern const struct traits traits;
struct shape shape(int, int);

enum { MARGIN = 384, FAR = 1024, WRONG = 2, FAULT = 3 };
static u8 *got[3], *want[3];
static int cur_n, cur_off[3];
static uint32_t seed = 1, sum, cases;

static void stop(const char *why, int code) {
  put(why), put(" n,d,a,b(hex)= "), put_hex(cur_n);
  for (int k = 0; k < 3; k++)
    put_hex(cur_off[k]);
  put("\n");
  sys(SYS_EXIT, code, 0, 0, 0, 0, 0);
}
static void on_fault(int sig) { stop("FAULT", FAULT); }
/* Marks the end of the counted region in the trace. */
__attribute__((noinline)) void after_kernel(void) { __asm__ volatile(""); }

static int stride(int n) { return n + 13; }
static void sizes(int n, int len[3]) {
  struct shape sh = shape(n, stride(n));
  len[0] = sh.d, len[1] = sh.a, len[2] = sh.b;
}
/* `home` is the page that holds d: 0 for its own, 1 for the page of a. */
static void run(int n, const int off[3], int home) {
  int len[3], lo[3], hi[3];
  sizes(n, len);
  cur_n = n;
  for (int k = 0; k < 3; k++) {
    cur_off[k] = off[k];
    lo[k] = MAX(0, off[k] - MARGIN), hi[k] = MIN(PAGE, off[k] + len[k] + MARGIN);
    for (int i = lo[k]; i < hi[k]; i++)
      got[k][i] = want[k][i] = (seed = seed * 1664525 + 1013904223) >> 24;
  }
  kernel(got[home] + off[0], got[1] + off[1], got[2] + off[2], n, stride(n));
  after_kernel();
  reference(want[home] + off[0], want[1] + off[1], want[2] + off[2], n, stride(n));
  for (int k = 0; k < 3; k++)
    for (int i = lo[k]; i < hi[k]; i++) {
      if (got[k][i] != want[k][i])
        stop("WRONG", WRONG);
      sum = sum * 31 + got[k][i];
    }
  cases++;
}
static void sweep(int guarded) {
  static const int lengths[] = {0, 1, 127, 128, 129, 256, 384, 512, 640, 1000, 1024, 1153};
  static const int slack[] = {0, 1, 2, 37, 64, 100, 126, 127};
  static const int shifts[] = {-256, -129, -128, -2, 0, 2, 64, 128, 130, 256, 300};
  for (int l = 0; l < 12; l++) {
    int n = lengths[l] & -traits.step, len[3], off[3];
    sizes(n, len);
    for (int c = 0; c < 24; c++)
      for (int at_end = 0; at_end < 2; at_end++) {
        for (int k = 0; k < 3; k++) {
          int gap = (slack[(c + k * (c >> 3) * 3) & 7] & -traits.elem) + (guarded ? 0 : FAR);
          off[k] = at_end ? PAGE - len[k] - gap : gap;
        }
        run(n, off, 0);
      }
    for (int c = 0; traits.overlap && c < 11; c++)
      for (int m = 0; m < 8; m += 3) {
        off[1] = off[2] = FAR + (slack[m] & -traits.elem), off[0] = off[1] + shifts[c];
        run(n, off, 1);
      }
  }
}
int main(int argc, char **argv) {
  long action[8] = {(long)on_fault};
  sys(SYS_SIGACTION, 11, (long)action, 0, 8, 0, 0);
  for (int k = 0; k < 3; k++)
    got[k] = guarded_page(), want[k] = guarded_page();
  if (argv[1][0] == 'c') {
    int n = 0, m = argv[3][0] == '1';
    for (char *p = argv[2]; *p; p++)
      n = n * 10 + *p - '0';
    int off[3] = {FAR + 20 * m, FAR + 36 * m, FAR + 72 * m};
    run(n & -traits.step, off, 0);
  } else
    sweep(argv[1][0] == 'g');
  put("ok "), put_hex(cases), put_hex(sum), put("\n");
  return 0;
}
