// Loops, scalar evolution and unrolling.
#include "convert.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/UnrollLoop.h"

using namespace llvm;

static ScalarEvolution &evolution(FerruleEvolution *Opaque) { return *reinterpret_cast<ScalarEvolution *>(Opaque); }
static const SCEV *expression(const FerruleScev *Opaque) { return reinterpret_cast<const SCEV *>(Opaque); }
static const FerruleScev *opaque(const SCEV *Expression) { return reinterpret_cast<const FerruleScev *>(Expression); }

void ferrule_loop_headers(FerruleAnalyses *Analyses, LLVMValueRef Ref, LLVMValueRef *Headers) {
  Function &F = *unwrap<Function>(Ref);
  auto &Loops = manager(Analyses).getResult<LoopAnalysis>(F);
  for (auto [Position, Block] : enumerate(F))
    if (Loop *L = Loops.getLoopFor(&Block))
      Headers[Position] = wrap(static_cast<Value *>(L->getHeader()));
}

unsigned ferrule_loop_depth(FerruleAnalyses *Analyses, LLVMValueRef Ref) {
  BasicBlock *Block = unwrap<BasicBlock>(Ref);
  return manager(Analyses).getResult<LoopAnalysis>(*Block->getParent()).getLoopDepth(Block);
}

FerruleEvolution *ferrule_evolution(FerruleAnalyses *Analyses, LLVMValueRef F) {
  return reinterpret_cast<FerruleEvolution *>(
      &manager(Analyses).getResult<ScalarEvolutionAnalysis>(*unwrap<Function>(F)));
}

const FerruleScev *ferrule_scev(FerruleEvolution *SE, LLVMValueRef V) {
  return opaque(evolution(SE).getSCEV(unwrap(V)));
}

FerruleScevView ferrule_scev_view(const FerruleScev *Opaque) {
  const SCEV *S = expression(Opaque);
  if (auto *Series = dyn_cast<SCEVAddRecExpr>(S); Series && Series->isAffine())
    return {FerruleScevKind_Affine, opaque(Series->getOperand(1)),
            wrap(static_cast<Value *>(Series->getLoop()->getHeader()))};
  return {isa<SCEVConstant>(S) ? FerruleScevKind_Constant : FerruleScevKind_Other, nullptr, nullptr};
}

static Loop *loopAround(FerruleAnalyses *Analyses, LLVMValueRef Ref) {
  BasicBlock *Block = unwrap<BasicBlock>(Ref);
  return manager(Analyses).getResult<LoopAnalysis>(*Block->getParent()).getLoopFor(Block);
}

FerruleUnrolling ferrule_unrolling(FerruleAnalyses *Analyses, LLVMValueRef Block) {
  TransformationMode Mode = hasUnrollTransformation(loopAround(Analyses, Block));
  if (Mode & TM_Disable)
    return FerruleUnrolling_Forbidden;
  return Mode & TM_Enable ? FerruleUnrolling_Asked : FerruleUnrolling_Open;
}

bool ferrule_has_loop_flag(FerruleAnalyses *Analyses, LLVMValueRef Block, FerruleText Name) {
  return getBooleanLoopAttribute(loopAround(Analyses, Block), view(Name));
}

void ferrule_close_loop(FerruleAnalyses *Analyses, LLVMValueRef Block) {
  Function &F = *unwrap<BasicBlock>(Block)->getParent();
  FunctionAnalysisManager &Results = manager(Analyses);
  formLCSSARecursively(*loopAround(Analyses, Block), Results.getResult<DominatorTreeAnalysis>(F),
                       &Results.getResult<LoopAnalysis>(F), nullptr);
}

FerruleTripCount ferrule_trip_count(FerruleAnalyses *Analyses, LLVMValueRef Header) {
  Function &F = *unwrap<BasicBlock>(Header)->getParent();
  Loop *L = loopAround(Analyses, Header);
  if (!L)
    return {};
  auto &SE = manager(Analyses).getResult<ScalarEvolutionAnalysis>(F);
  return {SE.hasLoopInvariantBackedgeTakenCount(L), SE.getSmallConstantTripCount(L)};
}

void ferrule_set_loop_flag(LLVMValueRef Terminator, FerruleText Flag) {
  auto *Branch = unwrap<Instruction>(Terminator);
  LLVMContext &Context = Branch->getContext();
  StringRef Name = view(Flag);
  MDNode *Option =
      MDNode::get(Context, {MDString::get(Context, Name), ConstantAsMetadata::get(ConstantInt::getTrue(Context))});
  Branch->setMetadata(LLVMContext::MD_loop,
                      makePostTransformationMetadata(Context, Branch->getMetadata(LLVMContext::MD_loop), Name, Option));
}

void ferrule_unroll(FerruleAnalyses *Analyses, LLVMValueRef Header, unsigned Factor) {
  Function &F = *unwrap<BasicBlock>(Header)->getParent();
  FunctionAnalysisManager &Results = manager(Analyses);
  auto &Loops = Results.getResult<LoopAnalysis>(F);
  auto &SE = Results.getResult<ScalarEvolutionAnalysis>(F);
  auto &Tree = Results.getResult<DominatorTreeAnalysis>(F);
  auto &Assumptions = Results.getResult<AssumptionAnalysis>(F);
  Loop *L = Loops.getLoopFor(unwrap<BasicBlock>(Header));
  simplifyLoop(L->getOutermostLoop(), &Tree, &Loops, &SE, &Assumptions, nullptr, false);
  formLCSSARecursively(*L->getOutermostLoop(), Tree, &Loops, &SE);
  UnrollLoopOptions Options{};
  Options.Count = Factor;
  auto &Target = Results.getResult<TargetIRAnalysis>(F);
  UnrollLoop(L, Options, &Loops, &SE, &Tree, &Assumptions, &Target, nullptr, true);
}
