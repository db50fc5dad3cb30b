// What the IR states of a value, constant folding, and writing down what has been proved.
#include "convert.h"
#include "llvm/Analysis/AssumeBundleQueries.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

static FerruleRange convert(const std::optional<ConstantRange> &Range) {
  if (!Range || Range->isEmptySet())
    return {Range ? FerruleRangeKind_Empty : FerruleRangeKind_Unstated, 0, 0};
  return {FerruleRangeKind_Values, Range->getLower().getZExtValue(), (Range->getUpper() - 1).getZExtValue()};
}

FerruleRange ferrule_range_attribute(LLVMValueRef F, unsigned Slot) {
  Attribute Stated = unwrap<Function>(F)->getAttributes().getAttributeAtIndex(Slot, Attribute::Range);
  return Stated.isValid() ? convert(Stated.getRange()) : convert(std::nullopt);
}

FerruleRange ferrule_call_range(LLVMValueRef Call) { return convert(unwrap<CallBase>(Call)->getRange()); }

FerruleRange ferrule_range_metadata(LLVMValueRef I) {
  MDNode *Ranges = unwrap<Instruction>(I)->getMetadata(LLVMContext::MD_range);
  return Ranges ? convert(getConstantRangeFromMetadata(*Ranges)) : convert(std::nullopt);
}

FerruleRange ferrule_vscale_range(LLVMValueRef F, unsigned Width) {
  return convert(getVScaleRange(unwrap<Function>(F), Width));
}

bool ferrule_is_non_null_argument(LLVMValueRef Parameter) { return unwrap<Argument>(Parameter)->hasNonNullAttr(); }

bool ferrule_is_non_null_result(LLVMValueRef Call) { return unwrap<CallBase>(Call)->isReturnNonNull(); }

bool ferrule_null_is_an_address(LLVMValueRef F, unsigned Space) {
  return NullPointerIsDefined(unwrap<Function>(F), Space);
}

uint64_t ferrule_pointer_alignment(LLVMValueRef Pointer, LLVMModuleRef M) {
  return unwrap(Pointer)->getPointerAlignment(unwrap(M)->getDataLayout()).value();
}

FerruleBundleFact ferrule_bundle_fact(LLVMValueRef Ref, unsigned Bundle) {
  auto *Assume = unwrap<AssumeInst>(Ref);
  RetainedKnowledge Knowledge = getKnowledgeFromBundle(*Assume, Assume->bundle_op_info_begin()[Bundle]);
  return {wrap(Knowledge.WasOn), Knowledge.AttrKind, Knowledge.ArgValue};
}

unsigned ferrule_bundle_count(LLVMValueRef Call) { return unwrap<CallBase>(Call)->getNumOperandBundles(); }

FerruleKnownBits ferrule_constant_address_bits(LLVMValueRef Constant, LLVMModuleRef M, bool *IsNonNull) {
  const DataLayout &Layout = unwrap(M)->getDataLayout();
  KnownBits Known = computeKnownBits(unwrap(Constant), Layout).anyextOrTrunc(64);
  *IsNonNull = isKnownNonZero(unwrap(Constant), Layout);
  return {Known.Zero.getZExtValue(), Known.One.getZExtValue()};
}

bool ferrule_gep_scales(LLVMValueRef Ref, LLVMModuleRef M, uint64_t *Fixed, uint64_t *Scales) {
  auto *Gep = cast<GEPOperator>(unwrap(Ref));
  const DataLayout &Layout = unwrap(M)->getDataLayout();
  if (Gep->getSourceElementType()->isScalableTy())
    return false;
  for (auto Step = gep_type_begin(Gep); Step != gep_type_end(Gep); ++Step) {
    StructType *Struct = Step.getStructTypeOrNull();
    *++Scales = Struct ? 0 : Step.getSequentialElementStride(Layout).getFixedValue();
    if (Struct)
      *Fixed += Layout.getStructLayout(Struct)->getElementOffset(cast<ConstantInt>(Step.getOperand())->getZExtValue());
  }
  return true;
}

FerruleText ferrule_raw_elements(LLVMValueRef C) {
  auto *Elements = dyn_cast<ConstantDataSequential>(unwrap(C));
  StringRef Bytes = Elements ? Elements->getRawDataValues() : "";
  return {Bytes.data(), Bytes.size()};
}

uint64_t ferrule_constant_word(LLVMValueRef C, bool IsUpper) {
  return unwrap<ConstantInt>(C)->getValue().zext(128).extractBitsAsZExtValue(64, IsUpper ? 64 : 0);
}

bool ferrule_is_defined_in_itself(LLVMValueRef V) {
  // At the last depth LLVM gives up on every operand. From the first, it would walk each path through the phis.
  unsigned Depth = isa<Instruction>(unwrap(V)) ? MaxAnalysisRecursionDepth - 1 : 0;
  return isGuaranteedNotToBeUndefOrPoison(unwrap(V), nullptr, nullptr, nullptr, Depth);
}

bool ferrule_has_poison_flags(LLVMValueRef I) { return unwrap<Instruction>(I)->hasPoisonGeneratingAnnotations(); }

bool ferrule_is_thread_dependent(LLVMValueRef C) { return unwrap<Constant>(C)->isThreadDependent(); }

bool ferrule_is_trivially_dead(LLVMValueRef I) { return isInstructionTriviallyDead(unwrap<Instruction>(I)); }

bool ferrule_has_definitive_initializer(LLVMValueRef Global) {
  return unwrap<GlobalVariable>(Global)->hasDefinitiveInitializer();
}

bool ferrule_can_fold_call(LLVMValueRef Ref) {
  auto *Call = unwrap<CallBase>(Ref);
  return canConstantFoldCallTo(Call, Call->getCalledFunction());
}

LLVMValueRef ferrule_fold(FerruleAnalyses *Analyses, LLVMValueRef Ref, const LLVMValueRef *Operands) {
  auto *I = unwrap<Instruction>(Ref);
  SmallVector<Constant *> Constants;
  for (LLVMValueRef Operand : ArrayRef(Operands, I->getNumOperands()))
    if (auto *Known = dyn_cast<Constant>(unwrap(Operand)))
      Constants.push_back(Known);
  auto *Call = dyn_cast<CallBase>(I);
  if (!Call)
    return wrap(ConstantFoldInstOperands(I, Constants, I->getDataLayout(), nullptr, false));
  auto &Library = manager(Analyses).getResult<TargetLibraryAnalysis>(*I->getFunction());
  auto *Callee = cast<Function>(Constants.pop_back_val());
  return wrap(ConstantFoldCall(Call, Callee, Constants, &Library, false));
}

LLVMValueRef ferrule_simplify_with(LLVMValueRef Ref, const LLVMValueRef *Operands) {
  auto *I = unwrap<Instruction>(Ref);
  // LLVM would look behind an operand that is no constant, through phis of any width. A stand-in has nothing behind it.
  SmallVector<unique_value, 2> StandIns;
  SmallVector<Value *> Values;
  for (LLVMValueRef Operand : ArrayRef(Operands, I->getNumOperands())) {
    Value *Given = unwrap(Operand);
    if (isa<Instruction>(Given))
      Given = StandIns.emplace_back(new FreezeInst(PoisonValue::get(Given->getType()))).get();
    Values.push_back(Given);
  }
  Value *Simpler = simplifyInstructionWithOperands(I, Values, SimplifyQuery(I->getDataLayout()).getWithoutUndef());
  // It may be a stand-in, which is freed here.
  return wrap(dyn_cast_or_null<Constant>(Simpler));
}

LLVMValueRef ferrule_fold_load(LLVMValueRef Bytes, LLVMTypeRef Ty, uint64_t Offset, LLVMModuleRef M) {
  return wrap(
      ConstantFoldLoadFromConst(unwrap<Constant>(Bytes), unwrap(Ty), APInt(64, Offset), unwrap(M)->getDataLayout()));
}

LLVMValueRef ferrule_case_value(LLVMValueRef Switch, unsigned Index) {
  return wrap((unwrap<SwitchInst>(Switch)->case_begin() + Index)->getCaseValue());
}

void ferrule_add_flags(LLVMValueRef I, unsigned Bits) { unwrap(I)->SubclassOptionalData |= Bits; }

LLVMValueRef ferrule_insert_twin(LLVMValueRef Ref, FerruleOpcode Opcode) {
  auto *I = unwrap<Instruction>(Ref);
  Instruction *Twin;
  if (auto *Compare = dyn_cast<ICmpInst>(I))
    Twin = new ICmpInst(Compare->getUnsignedPredicate(), I->getOperand(0), I->getOperand(1));
  else if (isa<CastInst>(I))
    Twin = CastInst::Create(Instruction::CastOps(Opcode), I->getOperand(0), I->getType());
  else
    Twin = BinaryOperator::Create(Instruction::BinaryOps(Opcode), I->getOperand(0), I->getOperand(1));
  Twin->copyIRFlags(I);
  Twin->insertBefore(I->getIterator());
  Twin->copyMetadata(*I);
  Twin->takeName(I);
  return wrap(Twin);
}

void ferrule_set_range_attribute(LLVMValueRef Ref, unsigned Slot, unsigned Width, uint64_t First, uint64_t Last) {
  Function *F = unwrap<Function>(Ref);
  ConstantRange Range(APInt(Width, First), APInt(Width, Last) + 1);
  F->addAttributeAtIndex(Slot, Attribute::get(F->getContext(), Attribute::Range, Range));
}

static MemoryEffects ownEffects(Value *Holder) {
  auto *Call = dyn_cast<CallBase>(Holder);
  return (Call ? Call->getAttributes() : cast<Function>(Holder)->getAttributes()).getMemoryEffects();
}

FerruleEffect ferrule_effect_on_arguments(LLVMValueRef Holder) {
  ModRefInfo Effect = ownEffects(unwrap(Holder)).getModRef(IRMemLocation::ArgMem);
  return {isRefSet(Effect), isModSet(Effect)};
}

void ferrule_allow_effect_on_other_memory(LLVMValueRef Holder, FerruleEffect Effect) {
  ModRefInfo Allowed = (Effect.reads ? ModRefInfo::Ref : ModRefInfo::NoModRef) |
                       (Effect.writes ? ModRefInfo::Mod : ModRefInfo::NoModRef);
  MemoryEffects Old = ownEffects(unwrap(Holder));
  MemoryEffects New = Old | MemoryEffects(IRMemLocation::Other, Allowed);
  if (New == Old)
    return;
  if (auto *Call = dyn_cast<CallBase>(unwrap(Holder)))
    Call->setMemoryEffects(New);
  else
    unwrap<Function>(Holder)->setMemoryEffects(New);
}

void ferrule_remove_default(LLVMValueRef Ref) {
  SwitchInstProfUpdateWrapper Switch(*unwrap<SwitchInst>(Ref));
  BasicBlock *Block = Switch->getParent();
  auto *Nowhere =
      BasicBlock::Create(Block->getContext(), "default.unreachable", Block->getParent(), Block->getNextNode());
  (new UnreachableInst(Block->getContext(), Nowhere))->setDebugLoc(Switch->getDebugLoc());
  Switch->setDefaultDest(Nowhere);
  Switch.setSuccessorWeight(0, 0);
}

void ferrule_retain_cases(LLVMValueRef Ref, const bool *Keep) {
  SwitchInstProfUpdateWrapper Switch(*unwrap<SwitchInst>(Ref));
  // Removing a case moves the last one into its place.
  for (unsigned Index = Switch->getNumCases(); Index-- > 0;)
    if (!Keep[Index])
      Switch.removeCase(Switch->case_begin() + Index);
}

void ferrule_hide_phis(LLVMValueRef Ref) {
  BasicBlock *Block = unwrap<BasicBlock>(Ref);
  (new FreezeInst(PoisonValue::get(Type::getInt1Ty(Block->getContext()))))->insertInto(Block, Block->begin());
}

void ferrule_match_phis(LLVMValueRef F) {
  for (BasicBlock &Block : *unwrap<Function>(F)) {
    auto *Screen = dyn_cast<FreezeInst>(&Block.front());
    if (Screen && Screen->use_empty() && isa<PoisonValue>(Screen->getOperand(0)))
      Screen->eraseFromParent();
    auto *First = dyn_cast<PHINode>(&Block.front());
    if (!First || Block.hasNPredecessors(First->getNumIncomingValues()))
      continue;
    DenseMap<BasicBlock *, int> Edges;
    for (BasicBlock *From : predecessors(&Block))
      ++Edges[From];
    for (PHINode &Phi : Block.phis()) {
      // The blocks that have gone are only compared.
      auto Unmatched = Edges;
      Phi.removeIncomingValueIf([&](unsigned Index) { return --Unmatched[Phi.getIncomingBlock(Index)] < 0; }, false);
    }
  }
}

void ferrule_fold_terminator(LLVMValueRef Block) { ConstantFoldTerminator(unwrap<BasicBlock>(Block), true); }

void ferrule_make_unreachable(LLVMValueRef Block) { changeToUnreachable(unwrap<BasicBlock>(Block)->getTerminator()); }

void ferrule_empty_function(LLVMValueRef Ref) {
  Function &F = *unwrap<Function>(Ref);
  for (BasicBlock &Block : F)
    Block.dropAllReferences();
  F.erase(std::next(F.begin()), F.end());
  BasicBlock &Entry = F.front();
  DebugLoc Start = Entry.front().getDebugLoc();
  for (Instruction &I : Entry)
    I.dropDbgRecords();
  while (!Entry.empty())
    Entry.back().eraseFromParent();
  (new UnreachableInst(F.getContext(), &Entry))->setDebugLoc(Start);
}

void ferrule_make_return(LLVMValueRef Ref) {
  BasicBlock *Block = unwrap<BasicBlock>(Ref);
  Type *Result = Block->getParent()->getReturnType();
  Value *Returned = Result->isVoidTy() ? nullptr : PoisonValue::get(Result);
  ReplaceInstWithInst(Block->getTerminator(), ReturnInst::Create(Block->getContext(), Returned));
}

void ferrule_delete_unreachable_blocks(LLVMValueRef F) { EliminateUnreachableBlocks(*unwrap<Function>(F)); }

void ferrule_free_constant_global(LLVMValueRef Ref) {
  auto *Global = unwrap<GlobalVariable>(Ref);
  SmallVector<DIGlobalVariableExpression *, 1> Variables;
  Global->getDebugInfo(Variables);
  DIBuilder Builder(*Global->getParent());
  if (Variables.size() == 1)
    if (DIExpression *Value = getExpressionForConstant(Builder, *Global->getInitializer(), *Global->getValueType()))
      Variables[0]->replaceOperandWith(1, Value);
  Global->eraseFromParent();
}
