void k(int *out, int n);

int main(void) {
  int out = 0;
  k(&out, 21);
  return out != 42;
}
