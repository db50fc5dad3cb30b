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

static std::optional<ConstantRange> statedRange(Value *V) {
  if (auto *Parameter = dyn_cast<Argument>(V))
    return Parameter->getRange();
  if (auto *Intrinsic = dyn_cast<IntrinsicInst>(V); Intrinsic && Intrinsic->getIntrinsicID() == Intrinsic::vscale)
    return getVScaleRange(Intrinsic->getFunction(), V->getType()->getIntegerBitWidth());
  if (MDNode *Ranges = cast<Instruction>(V)->getMetadata(LLVMContext::MD_range))
    return getConstantRangeFromMetadata(*Ranges);
  auto *Call = dyn_cast<CallBase>(V);
  return Call ? Call->getRange() : std::nullopt;
}

static bool isStatedNonNull(Value *V) {
  if (auto *Parameter = dyn_cast<Argument>(V))
    return Parameter->hasNonNullAttr();
  if (auto *Call = dyn_cast<CallBase>(V))
    return Call->isReturnNonNull();
  if (auto *Slot = dyn_cast<AllocaInst>(V))
    return !NullPointerIsDefined(Slot->getFunction(), Slot->getAddressSpace());
  return cast<Instruction>(V)->hasMetadata(LLVMContext::MD_nonnull);
}

FerruleStated ferrule_stated(LLVMValueRef Ref, LLVMModuleRef M) {
  Value *V = unwrap(Ref);
  if (V->getType()->isPointerTy())
    return {false, isStatedNonNull(V), 0, 0, V->getPointerAlignment(unwrap(M)->getDataLayout()).value()};
  auto Range = statedRange(V);
  if (!Range || Range->isEmptySet())
    return {false, false, 0, 0, 1};
  return {true, false, Range->getLower().getZExtValue(), (Range->getUpper() - 1).getZExtValue(), 1};
}

LLVMValueRef ferrule_assumed_in_bundle(LLVMValueRef Ref, unsigned Bundle, FerruleStated *Stated) {
  auto *Assume = unwrap<AssumeInst>(Ref);
  RetainedKnowledge Knowledge = getKnowledgeFromBundle(*Assume, Assume->bundle_op_info_begin()[Bundle]);
  bool IsAlignment = Knowledge.AttrKind == Attribute::Alignment && isPowerOf2_64(Knowledge.ArgValue);
  *Stated = {false, Knowledge.AttrKind == Attribute::NonNull, 0, 0, IsAlignment ? Knowledge.ArgValue : 1};
  return wrap(Knowledge.WasOn);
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

bool ferrule_is_well_defined(LLVMValueRef V) { return isGuaranteedNotToBeUndefOrPoison(unwrap(V)); }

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
  if (Call->hasOperandBundles())
    return nullptr;
  return wrap(ConstantFoldCall(Call, Callee, Constants, &Library, false));
}

LLVMValueRef ferrule_simplify_with(LLVMValueRef Ref, const LLVMValueRef *Operands) {
  auto *I = unwrap<Instruction>(Ref);
  ArrayRef Values(reinterpret_cast<Value *const *>(Operands), I->getNumOperands());
  return wrap(simplifyInstructionWithOperands(I, Values, SimplifyQuery(I->getDataLayout()).getWithoutUndef()));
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

bool ferrule_state(LLVMValueRef Ref, unsigned Slot, LLVMTypeRef Ty, FerruleStated Stated) {
  Function *F = unwrap<Function>(Ref);
  AttributeList Before = F->getAttributes();
  AttributeSet Old = Before.getAttributes(Slot);
  AttrBuilder New(F->getContext());
  if (Stated.has_range) {
    unsigned Width = unwrap(Ty)->getIntegerBitWidth();
    auto Range = ConstantRange::getNonEmpty(APInt(Width, Stated.first), APInt(Width, Stated.last) + 1);
    if (!Old.hasAttribute(Attribute::Range) || Old.getAttribute(Attribute::Range).getRange().contains(Range))
      New.addRangeAttr(Range);
  }
  if (Stated.is_non_null)
    New.addAttribute(Attribute::NonNull);
  if (Stated.alignment > Old.getAlignment().valueOrOne().value())
    New.addAlignmentAttr(Stated.alignment);
  F->setAttributes(Before.addAttributesAtIndex(F->getContext(), Slot, New));
  return F->getAttributes() != Before;
}

void ferrule_extend_argument_effects(LLVMValueRef Ref) {
  auto Extend = [](auto &Holder) {
    MemoryEffects Effects = Holder.getAttributes().getMemoryEffects();
    if (Effects != MemoryEffects::unknown())
      Holder.setMemoryEffects(Effects | MemoryEffects(IRMemLocation::Other, Effects.getModRef(IRMemLocation::ArgMem)));
  };
  Extend(*unwrap<Function>(Ref));
  for (User *Call : unwrap(Ref)->users())
    Extend(*cast<CallBase>(Call));
}

void ferrule_prune_switch(LLVMValueRef Ref, const bool *Keep) {
  SwitchInstProfUpdateWrapper Switch(*unwrap<SwitchInst>(Ref));
  BasicBlock *Block = Switch->getParent();
  if (!Keep[Switch->getNumCases()]) {
    auto *Nowhere =
        BasicBlock::Create(Block->getContext(), "default.unreachable", Block->getParent(), Block->getNextNode());
    (new UnreachableInst(Block->getContext(), Nowhere))->setDebugLoc(Switch->getDebugLoc());
    Switch->getDefaultDest()->removePredecessor(Block, true);
    Switch->setDefaultDest(Nowhere);
    Switch.setSuccessorWeight(0, 0);
  }
  // Removing a case moves the last one into its place.
  for (unsigned Index = Switch->getNumCases(); Index-- > 0;)
    if (!Keep[Index]) {
      (Switch->case_begin() + Index)->getCaseSuccessor()->removePredecessor(Block, true);
      Switch.removeCase(Switch->case_begin() + Index);
    }
}

void ferrule_fold_terminator(LLVMValueRef Block) { ConstantFoldTerminator(unwrap<BasicBlock>(Block), true); }

void ferrule_make_unreachable(LLVMValueRef Ref, bool Wholly) {
  BasicBlock *Block = unwrap<BasicBlock>(Ref);
  changeToUnreachable(Wholly ? &Block->front() : Block->getTerminator());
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
