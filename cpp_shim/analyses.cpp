// LLVM's general analyses.
#include "convert.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;

void ferrule_invalidate(FerruleAnalyses *Analyses, LLVMValueRef F, FerruleChange Change) {
  manager(Analyses).invalidate(*unwrap<Function>(F), preservedAfter(Change));
}

void ferrule_dominator_spans(FerruleAnalyses *Analyses, LLVMValueRef Ref, FerruleDominatorSpan *Spans) {
  Function &F = *unwrap<Function>(Ref);
  auto &Tree = manager(Analyses).getResult<DominatorTreeAnalysis>(F);
  Tree.updateDFSNumbers();
  for (auto [Position, Block] : enumerate(F))
    if (auto *Node = Tree.getNode(&Block))
      Spans[Position] = {Node->getDFSNumIn(), Node->getDFSNumOut()};
}

void ferrule_block_frequencies(FerruleAnalyses *Analyses, LLVMValueRef Ref, double *Frequencies) {
  Function &F = *unwrap<Function>(Ref);
  auto &Guess = manager(Analyses).getResult<BlockFrequencyAnalysis>(F);
  for (auto [Position, Block] : enumerate(F))
    Frequencies[Position] = double(Guess.getBlockFreq(&Block).getFrequency()) / Guess.getEntryFreq().getFrequency();
}

FerruleAliasTags ferrule_alias_tags(LLVMValueRef Access) {
  AAMDNodes Tags = unwrap<Instruction>(Access)->getAAMetadata();
  return {Tags.TBAA, Tags.Scope, Tags.NoAlias};
}

FerruleEffect ferrule_effect_on(FerruleAnalyses *Analyses, LLVMValueRef Ref, LLVMValueRef Pointer,
                                LLVMValueRef Access) {
  auto *I = unwrap<Instruction>(Ref);
  auto Location = MemoryLocation::getBeforeOrAfter(unwrap(Pointer), unwrap<Instruction>(Access)->getAAMetadata());
  ModRefInfo Effect = manager(Analyses).getResult<AAManager>(*I->getFunction()).getModRefInfo(I, Location);
  return {isRefSet(Effect), isModSet(Effect)};
}

FerruleKnownBits ferrule_known_bits_at(FerruleAnalyses *Analyses, LLVMValueRef V, LLVMValueRef Context) {
  auto *At = unwrap<Instruction>(Context);
  Function &F = *At->getFunction();
  SimplifyQuery Query(F.getDataLayout(), &manager(Analyses).getResult<DominatorTreeAnalysis>(F),
                      &manager(Analyses).getResult<AssumptionAnalysis>(F), At);
  KnownBits Known = compat::knownBits<KnownBits>(unwrap(V), Query).anyextOrTrunc(64);
  return {Known.Zero.getZExtValue(), Known.One.getZExtValue()};
}
