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
  if (auto *Constant = dyn_cast<SCEVConstant>(S); Constant && Constant->getAPInt().isSignedIntN(64))
    return {FerruleScevKind_Constant, nullptr, nullptr, nullptr, Constant->getAPInt().getSExtValue()};
  if (auto *Sum = dyn_cast<SCEVAddExpr>(S))
    return {FerruleScevKind_Sum, opaque(Sum->getOperand(0)), nullptr, nullptr, 0};
  if (auto *Series = dyn_cast<SCEVAddRecExpr>(S); Series && Series->isAffine())
    return {FerruleScevKind_Affine, opaque(Series->getStart()), opaque(Series->getOperand(1)),
            wrap(static_cast<Value *>(Series->getLoop()->getHeader())), 0};
  return {FerruleScevKind_Other, nullptr, nullptr, nullptr, 0};
}

const FerruleScev *ferrule_scev_plus(FerruleEvolution *Opaque, const FerruleScev *S, int64_t Addend) {
  ScalarEvolution &SE = evolution(Opaque);
  return opaque(SE.getAddExpr(expression(S), SE.getConstant(expression(S)->getType(), Addend, true)));
}

LLVMValueRef ferrule_scev_base(FerruleEvolution *SE, const FerruleScev *Pointer) {
  auto *Base = dyn_cast<SCEVUnknown>(evolution(SE).getPointerBase(expression(Pointer)));
  return Base ? wrap(Base->getValue()) : nullptr;
}

unsigned ferrule_scev_offset_trailing_zeros(FerruleEvolution *SE, const FerruleScev *Pointer) {
  return evolution(SE).getMinTrailingZeros(evolution(SE).removePointerBase(expression(Pointer)));
}

FerruleTripCount ferrule_trip_count(FerruleAnalyses *Analyses, LLVMValueRef Header) {
  Function &F = *unwrap<BasicBlock>(Header)->getParent();
  Loop *L = manager(Analyses).getResult<LoopAnalysis>(F).getLoopFor(unwrap<BasicBlock>(Header));
  if (!L)
    return {};
  auto &SE = manager(Analyses).getResult<ScalarEvolutionAnalysis>(F);
  return {SE.hasLoopInvariantBackedgeTakenCount(L), !(hasUnrollTransformation(L) & TM_Disable),
          SE.getSmallConstantTripCount(L), SE.getSmallConstantMaxTripCount(L)};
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

void ferrule_unroll(FerruleAnalyses *Analyses, LLVMValueRef Header, FerruleUnrolling How) {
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
  Options.Count = How.factor;
  Options.Runtime = How.may_leave_remainder;
  Options.AllowExpensiveTripCount = How.may_compute_costly_trip_count;
  auto &Target = Results.getResult<TargetIRAnalysis>(F);
  LoopUnrollResult Result = UnrollLoop(L, Options, &Loops, &SE, &Tree, &Assumptions, &Target, nullptr, true);
  if (Result == LoopUnrollResult::PartiallyUnrolled && How.forbids_further_unrolling)
    L->setLoopAlreadyUnrolled();
}
