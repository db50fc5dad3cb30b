// What LLVM's C API cannot say about a triple and a CPU.
#include "llvm-c/Core.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/Triple.h"
#include <mutex>

using namespace llvm;

extern "C" char *ferrule_data_layout(const char *Name) {
  return LLVMCreateMessage(Triple(Name).computeDataLayout().c_str());
}

// Null where LLVM lacks the target or the CPU. Otherwise the CPU's features, each between two commas.
extern "C" char *ferrule_cpu_features(const char *Name, const char *Cpu) {
  static std::once_flag Registered;
  std::call_once(Registered, [] { InitializeAllTargetInfos(), InitializeAllTargetMCs(); });
  std::string Error, Features = ",";
  const Target *Found = TargetRegistry::lookupTarget(Triple(Name), Error);
  using Subtarget = std::unique_ptr<MCSubtargetInfo>;
  if (!Found || !Subtarget(Found->createMCSubtargetInfo(Triple(Name), "", ""))->isCPUStringValid(Cpu))
    return nullptr;
  for (const auto &Feature :
       Subtarget(Found->createMCSubtargetInfo(Triple(Name), Cpu, ""))->getEnabledProcessorFeatures())
    Features.append(Feature.Key).push_back(',');
  return LLVMCreateMessage(Features.c_str());
}
