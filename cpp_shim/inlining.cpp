// LLVM's inliner.
#include "convert.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

bool ferrule_can_inline(FerruleAnalyses *Analyses, LLVMValueRef Ref) {
  auto &Call = *unwrap<CallBase>(Ref);
  Function &Callee = *Call.getCalledFunction();
  auto Library = [&](Function &F) -> const TargetLibraryInfo & {
    return manager(Analyses).getResult<TargetLibraryAnalysis>(F);
  };
  auto &Target = manager(Analyses).getResult<TargetIRAnalysis>(Callee);
  std::optional<InlineResult> Decision = getAttributeBasedInliningDecision(Call, &Callee, Target, Library);
  return (Decision ? *Decision : isInlineViable(Callee)).isSuccess();
}

void ferrule_inline(LLVMValueRef Call) {
  InlineFunctionInfo Unwanted;
  InlineFunction(*unwrap<CallBase>(Call), Unwanted, true);
}
