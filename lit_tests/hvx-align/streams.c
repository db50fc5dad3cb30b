// A loop's accesses become streams where nothing else can reach their bytes, and remarks say what is in the way.
// RUN: %clang --target=hexagon -mv67 -mhvx -O2 -S %s -o %t -Rpass=ferrule -Rpass-missed=ferrule \
// RUN:   -fno-caret-diagnostics 2>&1 | FileCheck %s
// RUN: FileCheck %s -check-prefix=ASM < %t
typedef unsigned char bytes __attribute__((vector_size(128), aligned(1)));
#define AT(p) (*(bytes *)(p))

// ASM-LABEL: {{^}}stencil:
// ASM: vlalign({{.*}},#2)
void stencil(char *restrict d, const char *restrict a, int n) {
  // CHECK-DAG: streams.c:[[@LINE+3]]:{{.*}} realigned {{[0-9]+}} vector loads as a stream
  // CHECK-DAG: streams.c:[[@LINE+2]]:{{.*}} vector stores as a stream, by peeling the loop
  for (int i = 0; i < n; i += 128)
    AT(d + i) = AT(a + i) + AT(a + i + 2);
}

// Peeling would compute the last vector from bytes that the loop has overwritten.
void in_place(char *d, int n) {
  // CHECK-DAG: streams.c:[[@LINE+2]]:{{.*}} vector stores as a stream [
  for (int i = 0; i < n; i += 128)
    AT(d + i) += 1;
}

// Peeling would move the lanes out of step with the vector that is added.
void lanes_differ(char *restrict d, const char *restrict a, bytes add, int n) {
  // CHECK-DAG: streams.c:[[@LINE+2]]:{{.*}} vector stores as a stream [
  for (int i = 0; i < n; i += 128)
    AT(d + i) = AT(a + i) + add;
}

// No test before the loop can tell where the scalar store goes.
void may_overlap(char *d, const char *a, const int *restrict places, int n) {
  // CHECK-DAG: streams.c:[[@LINE+2]]:{{.*}} stays unaligned: another pointer {{.*}} add 'restrict'
  for (int i = 0; i < n; i++)
    d[places[i]] = AT(a + 128 * i)[places[i] & 127] + (AT(a + 128 * i) + 1)[places[i + 1] & 127];
}

void recurrence(char *d, int n) {
  // CHECK-DAG: streams.c:[[@LINE+2]]:{{.*}} stays unaligned: the loop reads or writes again what it has written
  for (int i = 0; i < n; i += 128)
    AT(d + i + 130) = AT(d + i) + 1;
}

void gaps(char *restrict d, const char *restrict a, int n) {
  // CHECK-DAG: streams.c:[[@LINE+2]]:{{.*}} stays unaligned: one iteration's bytes do not lead on
  for (int i = 0; i < n; i += 512)
    AT(d + i) = AT(a + i) + 1;
}

void stops_on_data(char *restrict d, const char *restrict a) {
  // CHECK-DAG: streams.c:[[@LINE+2]]:{{.*}} stays unaligned: its loop has another inside, or an exit that depends
  for (int i = 0; a[i]; i += 128)
    AT(d + i) = AT(a + i) + 1;
}
