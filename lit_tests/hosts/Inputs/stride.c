// Stock LLVM keeps the call, since it does not pass known bits to a callee.
#ifdef __cplusplus
extern "C"
#endif
    void misaligned(void);

static __attribute__((noinline)) unsigned word_at(const unsigned *words, unsigned byte) {
  if (byte % 4 != 0)
    misaligned();
  return words[byte / 4];
}

unsigned pick(const unsigned *words, unsigned i) { return word_at(words, i * 4) + word_at(words, i * 12 + 8); }
