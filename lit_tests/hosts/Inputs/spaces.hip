__attribute__((device, noinline)) static void set(int *cells, int i) { cells[i] = i; }

__attribute__((global)) void kernel(int *out, int i, int j) {
  int cells[16] = {};
  set(cells, i);
  set(out, cells[j]);
}
