// Remarks, fatal errors and debug counters.
#include "convert.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/Support/DebugCounter.h"

using namespace llvm;

void ferrule_fatal_error(FerruleText Message, bool Internal) { report_fatal_error(view(Message), Internal); }

char *ferrule_demangle(FerruleText Name) { return strdup(demangle(view(Name)).c_str()); }

bool ferrule_remarks_enabled(LLVMContextRef Context, FerruleRemark Kind, const char *Pass) {
  if (unwrap(Context)->getLLVMRemarkStreamer())
    return true;
  const DiagnosticHandler &Handler = *unwrap(Context)->getDiagHandlerPtr();
  return Kind == FerruleRemark_Passed   ? Handler.isPassedOptRemarkEnabled(Pass)
         : Kind == FerruleRemark_Missed ? Handler.isMissedOptRemarkEnabled(Pass)
                                        : Handler.isAnalysisRemarkEnabled(Pass);
}

template <typename Remark>
static void emit(FerruleAnalyses *Analyses, const char *Pass, const char *Name, Value *Subject, StringRef Message) {
  auto *At = dyn_cast<Instruction>(Subject);
  Function *F = At ? At->getFunction() : cast<Function>(Subject);
  Remark Made = At ? Remark(Pass, Name, At) : Remark(Pass, Name, F);
  manager(Analyses).getResult<OptimizationRemarkEmitterAnalysis>(*F).emit(Made << Message);
}

void ferrule_remark(FerruleAnalyses *Analyses, FerruleRemark Kind, const char *Pass, const char *Name,
                    LLVMValueRef Subject, FerruleText Message) {
  auto Emit = Kind == FerruleRemark_Passed   ? emit<OptimizationRemark>
              : Kind == FerruleRemark_Missed ? emit<OptimizationRemarkMissed>
                                             : emit<OptimizationRemarkAnalysis>;
  Emit(Analyses, Pass, Name, unwrap(Subject), view(Message));
}

struct FerruleCounter : compat::Counter {
  using Counter::Counter;
};

// Never freed: LLVM prints the counts while the process ends.
FerruleCounter *ferrule_register_counter(const char *Name, const char *Description) {
  return new FerruleCounter(Name, Description);
}

bool ferrule_counter_allows(FerruleCounter *Counter) { return Counter->allows(); }

void ferrule_limit_counter(FerruleText Setting) { DebugCounter::instance().push_back(view(Setting).str()); }
