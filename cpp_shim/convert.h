// Conversions between shim.h's types and LLVM's.
#ifndef FERRULE_CONVERT_H
#define FERRULE_CONVERT_H

#include "shim.h"
#include "llvm/IR/Analysis.h"
#include "llvm/IR/PassManager.h"

inline llvm::StringRef view(FerruleText Text) { return {Text.data, Text.length}; }

inline llvm::FunctionAnalysisManager &manager(FerruleAnalyses *Analyses) {
  return *reinterpret_cast<llvm::FunctionAnalysisManager *>(Analyses);
}

inline llvm::PreservedAnalyses preservedAfter(FerruleChange Change) {
  if (Change == FerruleChange_Nothing)
    return llvm::PreservedAnalyses::all();
  if (Change == FerruleChange_Instructions)
    return llvm::PreservedAnalyses::allInSet<llvm::CFGAnalyses>();
  return llvm::PreservedAnalyses::none();
}

#endif
