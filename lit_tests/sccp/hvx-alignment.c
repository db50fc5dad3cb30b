// A helper that only ever gets aligned buffers uses plain vmem, with no shifting.
// DEFINE: %{compile} = %clang --target=hexagon -mv67 -mhvx -O2 -S %s -o -
// RUN: %{compile} | FileCheck %s -implicit-check-not=vmemu -implicit-check-not=align\(
// RUN: %{compile} -DOFFSET=1 | FileCheck %s -check-prefix=SHIFTED
#ifndef OFFSET
#define OFFSET 128
#endif
typedef char bytes __attribute__((vector_size(128), aligned(1)));
_Alignas(128) char first[4096], second[4096];

// CHECK: vmem(
// SHIFTED: vmemu(
__attribute__((noinline)) static void add(char *to, const char *from, int n) {
  for (int i = 0; i < n; i += 128)
    *(bytes *)(to + i) += *(const bytes *)(from + i);
}

void mix(int n) {
  add(first, second, n);
  add(second + OFFSET, first + 256, n);
}
