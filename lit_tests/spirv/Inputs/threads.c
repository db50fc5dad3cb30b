// Usage: threads ROUNDS < MODULE.spv, where the module has a kernel named k.
#include "expect.h"
#include <ferrule_spirv.h>
#include <llvm-c/Core.h>
#include <pthread.h>
#include <string.h>

enum { THREADS = 4 };
static char spirv[1 << 16];
static size_t size;
static int rounds;

static void on_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *state) { abort(); }

static void *translate(void *target) {
  LLVMContextRef context = LLVMContextCreate();
  LLVMContextSetDiagnosticHandler(context, on_diagnostic, NULL);
  const char *options[] = {"--target", target, NULL}, *linking[] = {"--link=/dev/null", NULL};
  for (int round = 0; round < rounds; round++) {
    char *message;
    // The module is at an odd address.
    LLVMModuleRef module = ferrule_spirv_to_module(spirv + 1, size, options, context, &message);
    EXPECT(module && !message && LLVMGetModuleContext(module) == context);
    EXPECT(LLVMGetNamedFunction(module, "k") && !strncmp(LLVMGetTarget(module), target, 5));
    LLVMDisposeModule(module);

    EXPECT(!ferrule_spirv_to_module(spirv + 1, size - 4, NULL, context, &message) && strstr(message, "truncated"));
    free(message);
    EXPECT(!ferrule_spirv_to_module(spirv + 1, size, linking, context, NULL));
    EXPECT(LLVMContextGetDiagnosticHandler(context) == on_diagnostic);
  }
  LLVMContextDispose(context);
  return NULL;
}

int main(int argc, char **argv) {
  rounds = atoi(argv[1]);
  size = fread(spirv + 1, 1, sizeof spirv - 1, stdin);
  size_t unused;
  EXPECT(!ferrule_spirv_to_module(spirv + 1, size, NULL, NULL, NULL));
  EXPECT(!ferrule_spirv_to_bitcode(spirv + 1, size, NULL, NULL, NULL));
  EXPECT(!ferrule_spirv_to_bitcode(NULL, 0, NULL, &unused, NULL));

  char *targets[THREADS] = {"x86_64", "amdgcn", "nvptx64", "spir64"};
  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; i++)
    EXPECT(!pthread_create(&threads[i], NULL, translate, targets[i]));
  for (int i = 0; i < THREADS; i++)
    pthread_join(threads[i], NULL);
}
