// A program prints the same after its instructions have been sunk.
// RUN: clang -O2 --target=x86_64-linux-gnu -S -emit-llvm %s -o %t.ll && lli %t.ll > %t.want
// RUN: %opt -passes=ferrule-sink -pass-remarks=ferrule %t.ll 2> %t.remarks | lli | diff %t.want -
// RUN: FileCheck %s < %t.remarks
// REQUIRES: x86_64-host
int printf(const char *, ...);
static volatile long sink;

// CHECK-DAG: compare copied
// CHECK-DAG: mask copied
// CHECK-DAG: later blocks take
__attribute__((noinline)) static long mix(unsigned x, long y) {
  unsigned product = x * 2654435761u;
  long wide = product, total = sink = wide;
  if (x & 4)
    sink = total += y;
  if (y > 3)
    sink = total ^= wide + 1;
  if (x & 4)
    sink = total -= product / 3;
  return total;
}

int main(void) {
  for (unsigned x = 0; x < 16; x++)
    printf("%ld\n", mix(x, x % 7));
}
