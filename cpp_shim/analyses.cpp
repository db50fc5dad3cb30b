// LLVM's general analyses.
#include "convert.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;

void ferrule_invalidate(FerruleAnalyses *Analyses, LLVMValueRef F, FerruleChange Change) {
  manager(Analyses).invalidate(*unwrap<Function>(F), preservedAfter(Change));
}

void ferrule_dominator_spans(FerruleAnalyses *Analyses, LLVMValueRef Ref, FerruleDominatorSpan *Spans) {
  Function &F = *unwrap<Function>(Ref);
  auto &Tree = manager(Analyses).getResult<DominatorTreeAnalysis>(F);
  Tree.updateDFSNumbers();
  for (BasicBlock &Block : F)
    if (auto *Node = Tree.getNode(&Block))
      Spans[Block.getNumber()] = {Node->getDFSNumIn(), Node->getDFSNumOut()};
}
