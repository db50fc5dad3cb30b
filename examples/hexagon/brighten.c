// The compiler cannot see how the rows are aligned, nor whether they overlap.
void brighten(unsigned char *to, const unsigned char *from, int count) {
  for (int i = 0; i < count; i++)
    to[i] = from[i] + 16;
}
