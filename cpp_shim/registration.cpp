// Registers the passes of Rust's table. This is the one file that includes PassBuilder.h, which is slow to compile.
#include "convert.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/StandardInstrumentations.h"
#include "llvm/Support/CommandLine.h"
#include FERRULE_PLUGIN_HEADER

using namespace llvm;

static_assert(FERRULE_PLUGIN_API_VERSION == LLVM_PLUGIN_API_VERSION);
static_assert(sizeof(FerrulePluginInfo) == sizeof(PassPluginLibraryInfo));

static_assert(FerrulePhase_ThinLTOPreLink == int(ThinOrFullLTOPhase::ThinLTOPreLink));
static_assert(FerrulePhase_FullLTOPreLink == int(ThinOrFullLTOPhase::FullLTOPreLink));
static_assert(FerrulePhase_FullLTOPostLink == int(ThinOrFullLTOPhase::FullLTOPostLink));

struct FerrulePipeline {
  PassBuilder &Builder;
  ModulePassManager &Passes;
};

namespace {

FerruleAnalyses *opaque(FunctionAnalysisManager &Analyses) { return reinterpret_cast<FerruleAnalyses *>(&Analyses); }

// PassInfoMixin names a pass after its class. Implementing the interface behind it lets one class have many names.
template <typename Unit> class RustPass final : public detail::PassConcept<Unit, AnalysisManager<Unit>> {
  const FerruleCallbacks &Rust;
  FerrulePass *Pass;

  PreservedAnalyses runOn(Function &F, FunctionAnalysisManager &Analyses) {
    return preservedAfter(Rust.run_on_function(Pass, wrap(&F), opaque(Analyses)));
  }

  PreservedAnalyses runOn(Module &M, ModuleAnalysisManager &Analyses) {
    auto &Functions = Analyses.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
    if (Rust.run_on_module(Pass, wrap(&M), opaque(Functions)) == FerruleChange_Nothing)
      return PreservedAnalyses::all();
    // The editor has invalidated the functions that it changed, one by one.
    auto Preserved = PreservedAnalyses::allInSet<AllAnalysesOn<Function>>();
    Preserved.preserve<FunctionAnalysisManagerModuleProxy>();
    return Preserved;
  }

public:
  RustPass(const FerruleCallbacks &Rust, FerrulePass *Pass) : Rust(Rust), Pass(Pass) {}
  ~RustPass() override { Rust.drop(Pass); }

  PreservedAnalyses run(Unit &IR, AnalysisManager<Unit> &Analyses) override { return runOn(IR, Analyses); }
  StringRef name() const override { return Rust.name(Pass); }
  bool isRequired() const override { return Rust.is_required(Pass); }
  void printPipeline(raw_ostream &Out, function_ref<StringRef(StringRef)>) override {
    Out << view(Rust.spelling(Pass));
  }
};

// addPass splices in the passes of another manager as they are.
template <typename Unit> struct OnePass : PassManager<Unit> {
  OnePass(const FerruleCallbacks &Rust, FerrulePass *Pass) {
    this->Passes.push_back(std::make_unique<RustPass<Unit>>(Rust, Pass));
  }
};

template <typename Unit> void registerParser(PassBuilder &Builder, const FerruleCallbacks *Rust) {
  // A private member. No other machine has the host's options, and some subtargets abort without them.
  auto *Machine = reinterpret_cast<const FerruleTargetMachine *>(Builder.TM);
  Builder.registerPipelineParsingCallback(
      [Rust, Machine](StringRef Text, PassManager<Unit> &Passes, ArrayRef<PassBuilder::PipelineElement> Nested) {
        if (!Nested.empty())
          return false;
        FerrulePass *Pass = Rust->parse({Text.data(), Text.size()}, std::is_same_v<Unit, Module>, Machine);
        if (Pass)
          Passes.addPass(PassManager<Unit>(OnePass<Unit>(*Rust, Pass)));
        return Pass != nullptr;
      });
}

} // namespace

FerrulePluginInfo ferrule_plugin_info(const char *Version, FerruleRegister *Register,
                                      [[maybe_unused]] FerruleBeforeCodegen *BeforeCodegen) {
  FerrulePluginInfo Info{};
  Info.api_version = FERRULE_PLUGIN_API_VERSION;
  Info.name = "Ferrule";
  Info.version = Version;
  Info.register_callbacks = Register;
#if FERRULE_PLUGIN_API_VERSION >= 2
  Info.before_codegen = BeforeCodegen;
#endif
  return Info;
}

FerrulePluginInfo ferrule_refusal() {
  FerrulePluginInfo Info;
  Info.api_version = 0;
  Info.name = Info.version = "";
  Info.register_callbacks = nullptr;
  return Info;
}

void ferrule_register(FerrulePassBuilder *Opaque, const FerruleCallbacks *Rust) {
  PassBuilder &Builder = *reinterpret_cast<PassBuilder *>(Opaque);
  registerParser<Function>(Builder, Rust);
  registerParser<Module>(Builder, Rust);
  if (auto *Instrumentation = Builder.getPassInstrumentationCallbacks())
    for (size_t Row = 0; const char *Name = Rust->row_name(Row); ++Row)
      Instrumentation->addClassToPassName(Name, Name);

  auto Calling = [&Builder](auto *Callback) {
    return [&Builder, Callback](ModulePassManager &Passes, OptimizationLevel Level,
                                ThinOrFullLTOPhase Phase = ThinOrFullLTOPhase::FullLTOPostLink) {
      FerrulePipeline Pipeline{Builder, Passes};
      Callback(&Pipeline, FerrulePhase(Phase), Level != OptimizationLevel::O0);
    };
  };
  Builder.registerOptimizerEarlyEPCallback(compat::toldThePhase(Calling(Rust->prepare_pipeline)));
  Builder.registerOptimizerLastEPCallback(compat::toldThePhase(Calling(Rust->extend_pipeline)));
  // A full link's callbacks are told no phase.
  Builder.registerFullLinkTimeOptimizationEarlyEPCallback(Calling(Rust->prepare_pipeline));
  Builder.registerFullLinkTimeOptimizationLastEPCallback(Calling(Rust->extend_pipeline));
}

bool ferrule_passes_option(FerruleText *Value) {
  // Not a global: its constructor must not run in a host of another version.
  static cl::opt<std::string> Passes("ferrule-passes", cl::value_desc("pipeline"),
                                     cl::desc("Passes that Ferrule adds to the default pipeline, or 'none'"));
  *Value = {Passes.data(), Passes.size()};
  return Passes.getNumOccurrences() > 0;
}

bool ferrule_has_option(FerruleText Name) {
  cl::Option *Option = cl::getRegisteredOptions().lookup(view(Name));
  return Option && Option->getNumOccurrences() > 0;
}

LLVMErrorRef ferrule_append_pipeline(FerrulePipeline *Pipeline, FerruleText Text) {
  return wrap(Pipeline->Builder.parsePassPipeline(Pipeline->Passes, view(Text)));
}

LLVMErrorRef ferrule_run_pipeline(LLVMModuleRef Opaque, FerruleTargetMachine *Machine, const FerruleCallbacks *Rust,
                                  FerruleText Text) {
  Module &M = *unwrap(Opaque);
  PassInstrumentationCallbacks Callbacks;
  StandardInstrumentations Instrumentations(M.getContext(), false);
  PassBuilder Builder(reinterpret_cast<TargetMachine *>(Machine), PipelineTuningOptions(), std::nullopt, &Callbacks);
  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager Components;
  ModuleAnalysisManager Modules;
  Instrumentations.registerCallbacks(Callbacks, &Modules);
  ferrule_register(reinterpret_cast<FerrulePassBuilder *>(&Builder), Rust);
  Builder.registerModuleAnalyses(Modules);
  Builder.registerCGSCCAnalyses(Components);
  Builder.registerFunctionAnalyses(Functions);
  Builder.registerLoopAnalyses(Loops);
  Builder.crossRegisterProxies(Loops, Functions, Components, Modules);
  ModulePassManager Passes;
  if (Error Failure = Builder.parsePassPipeline(Passes, view(Text)))
    return wrap(std::move(Failure));
  Passes.run(M, Modules);
  return nullptr;
}

LLVMErrorRef ferrule_run_function_passes(FerruleAnalyses *Analyses, const LLVMValueRef *Functions, size_t Count,
                                         FerruleText Text) {
  FunctionPassManager Passes;
  if (Error Failure = PassBuilder().parsePassPipeline(Passes, view(Text)))
    return wrap(std::move(Failure));
  for (LLVMValueRef F : ArrayRef(Functions, Count))
    Passes.run(*unwrap<Function>(F), manager(Analyses));
  return nullptr;
}
