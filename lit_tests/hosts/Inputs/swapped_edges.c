// Makes LLVM report each branch's edges the other way round.
#define _GNU_SOURCE
#include <dlfcn.h>

void *LLVMGetSuccessor(void *branch, unsigned edge) {
  void *(*real)(void *, unsigned) = dlsym(RTLD_NEXT, "LLVMGetSuccessor");
  return real(branch, 1 - edge);
}
