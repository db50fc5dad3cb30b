// Usage: diagnostics --link=BAD --link=GOOD < MODULE.spv, where the module has a kernel named k.
#include "expect.h"
#include <cstring>
#include <ferrule_spirv.h>
#include <llvm-c/Core.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/LLVMContext.h>

static int Seen;

struct Counter : llvm::DiagnosticHandler {
  bool handleDiagnostics(const llvm::DiagnosticInfo &) override { return ++Seen; }
};

int main(int, char **Arguments) {
  static char Spirv[1 << 16];
  size_t Size = fread(Spirv, 1, sizeof Spirv, stdin);
  const char *Bad[] = {Arguments[1], nullptr}, *Good[] = {Arguments[2], nullptr};
  llvm::LLVMContext Context;
  Context.setDiagnosticHandler(std::make_unique<Counter>(), /*RespectFilters=*/true);

  char *Message;
  EXPECT(!ferrule_spirv_to_module(Spirv, Size, Bad, wrap(&Context), &Message) && strstr(Message, "cannot link"));
  LLVMModuleRef Linked = ferrule_spirv_to_module(Spirv, Size, Good, wrap(&Context), &Message);
  EXPECT(Linked && LLVMGetModuleContext(Linked) == wrap(&Context));
  auto *Kernel = reinterpret_cast<llvm::Function *>(LLVMGetNamedFunction(Linked, "k"));
  EXPECT(Kernel && Seen == 0);

  // No filter lets this remark through.
  Context.diagnose(llvm::OptimizationRemark("pass", "remark", Kernel));
  EXPECT(Seen == 0);
  Context.emitError("the handler is still there");
  EXPECT(Seen == 1);

  size_t BitcodeSize = 1;
  EXPECT(!ferrule_spirv_to_bitcode(Spirv, Size, Bad, &BitcodeSize, nullptr) && BitcodeSize == 0);
}
