// What LLVM's C API cannot say about a triple and a CPU.
#include "llvm-c/Core.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/RuntimeLibcalls.h"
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

// The functions of C's library that the optimizer knows on any target, each before a comma.
extern "C" char *ferrule_library_names() {
  TargetLibraryInfoImpl Table{Triple()};
  TargetLibraryInfo Library(Table);
  std::string Names;
  for (unsigned Function = Begin_LibFunc; Function != End_LibFunc; ++Function)
    Names.append(Library.getStandardName(LibFunc(Function))).push_back(',');
  return LLVMCreateMessage(Names.c_str());
}

// The functions that the code generator may call, each before a comma.
extern "C" char *ferrule_runtime_names(const char *Name) {
  RTLIB::RuntimeLibcallsInfo Runtime{Triple(Name)};
  std::string Names;
  for (RTLIB::LibcallImpl Function : RTLIB::libcall_impls())
    if (Runtime.isAvailable(Function))
      Names.append(Runtime.getLibcallImplName(Function)).push_back(',');
  return LLVMCreateMessage(Names.c_str());
}
