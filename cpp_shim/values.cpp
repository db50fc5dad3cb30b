// Queries that LLVM's C API lacks.
#include "shim.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;

FerruleIntrinsic ferrule_intrinsic(LLVMValueRef F) {
  switch (unwrap<Function>(F)->getIntrinsicID()) {
#define CONVERT(Name, Id)                                                                                              \
  case compat::intrinsic::Id:                                                                                          \
    return FerruleIntrinsic_##Name;
    FERRULE_INTRINSICS(CONVERT)
#undef CONVERT
  case Intrinsic::not_intrinsic:
    return FerruleIntrinsic_None;
  default:
    return FerruleIntrinsic_Other;
  }
}

unsigned ferrule_attribute_kind(FerruleAttribute Which) {
#define CONVERT(Name) Attribute::Name,
  static const unsigned Kinds[] = {FERRULE_ATTRIBUTES(CONVERT)};
#undef CONVERT
  return Kinds[Which];
}

unsigned ferrule_metadata_kind(FerruleMetadata Which) {
#define CONVERT(Name, Id) LLVMContext::MD_##Id,
  static const unsigned Kinds[] = {FERRULE_METADATA(CONVERT)};
#undef CONVERT
  return Kinds[Which];
}

bool ferrule_has_metadata(LLVMValueRef I, FerruleMetadata Which) {
  return unwrap<Instruction>(I)->hasMetadata(ferrule_metadata_kind(Which));
}

bool ferrule_comes_before(LLVMValueRef I, LLVMValueRef Other) {
  return unwrap<Instruction>(I)->comesBefore(unwrap<Instruction>(Other));
}

bool ferrule_is_volatile(LLVMValueRef I) { return unwrap<Instruction>(I)->isVolatile(); }

bool ferrule_is_atomic(LLVMValueRef I) { return unwrap<Instruction>(I)->isAtomic(); }

bool ferrule_is_must_tail(LLVMValueRef Call) { return unwrap<CallBase>(Call)->isMustTailCall(); }

bool ferrule_has_side_effects(LLVMValueRef I) { return unwrap<Instruction>(I)->mayHaveSideEffects(); }

bool ferrule_may_write(LLVMValueRef I) { return unwrap<Instruction>(I)->mayWriteToMemory(); }

bool ferrule_may_read(LLVMValueRef I) { return unwrap<Instruction>(I)->mayReadFromMemory(); }

bool ferrule_always_continues(LLVMValueRef I) {
  return isGuaranteedToTransferExecutionToSuccessor(unwrap<Instruction>(I));
}

bool ferrule_is_speculatable(LLVMValueRef I) {
  return isSafeToSpeculativelyExecuteWithVariableReplaced(unwrap<Instruction>(I));
}

bool ferrule_may_create_poison_without_flags(LLVMValueRef I) {
  return canCreatePoison(cast<Operator>(unwrap(I)), false);
}

bool ferrule_is_same_operation(LLVMValueRef I, LLVMValueRef Other) {
  return unwrap<Instruction>(I)->isSameOperationAs(unwrap<Instruction>(Other)) &&
         compat::haveSameFlags(*unwrap<Instruction>(I), *unwrap<Instruction>(Other));
}

bool ferrule_is_lanewise_intrinsic(LLVMValueRef Call) {
  return isTriviallyVectorizable(unwrap<CallBase>(Call)->getIntrinsicID());
}

LLVMValueRef ferrule_splat_value(LLVMValueRef Vector) { return wrap(getSplatValue(unwrap(Vector))); }

uint64_t ferrule_access_alignment(LLVMValueRef Access) { return getLoadStoreAlignment(unwrap(Access)).value(); }

uint64_t ferrule_argument_alignment(LLVMValueRef Call, unsigned Position) {
  return unwrap<CallBase>(Call)->getParamAlign(Position).valueOrOne().value();
}

bool ferrule_is_interposable(LLVMValueRef Global) { return unwrap<GlobalValue>(Global)->isInterposable(); }

bool ferrule_has_exact_definition(LLVMValueRef Global) { return unwrap<GlobalValue>(Global)->hasExactDefinition(); }

bool ferrule_is_discardable(LLVMValueRef F) { return unwrap<Function>(F)->isDiscardableIfUnused(); }

size_t ferrule_comdat_members(LLVMValueRef F) {
  Comdat *Group = unwrap<Function>(F)->getComdat();
  return Group ? Group->getUsers().size() : 0;
}

bool ferrule_has_prefix_or_prologue(LLVMValueRef F) {
  return unwrap<Function>(F)->hasPrefixData() || unwrap<Function>(F)->hasPrologueData();
}

FerruleText ferrule_assembly_text(LLVMValueRef Assembly) {
  StringRef Text = unwrap<InlineAsm>(Assembly)->getAsmString();
  return {Text.data(), Text.size()};
}

FerruleText ferrule_assembly_constraints(LLVMValueRef Assembly) {
  StringRef Text = unwrap<InlineAsm>(Assembly)->getConstraintString();
  return {Text.data(), Text.size()};
}

bool ferrule_is_swift_error(LLVMValueRef V) { return unwrap(V)->isSwiftError(); }

bool ferrule_is_ptx_kernel(LLVMValueRef F) { return compat::isPtxKernel(*unwrap<Function>(F)); }

bool ferrule_is_callable(LLVMValueRef F) { return compat::isCallable(unwrap<Function>(F)->getCallingConv()); }

bool ferrule_has_fixed_size(LLVMTypeRef Ty) { return unwrap(Ty)->isSized() && !unwrap(Ty)->isScalableTy(); }

uint64_t ferrule_array_length(LLVMTypeRef Array) { return unwrap(Array)->getArrayNumElements(); }

LLVMValueRef ferrule_addressed_block(LLVMValueRef Address) {
  return wrap(static_cast<Value *>(unwrap<BlockAddress>(Address)->getBasicBlock()));
}

bool ferrule_has_address_taken(LLVMValueRef Block) { return unwrap<BasicBlock>(Block)->hasAddressTaken(); }

LLVMValueRef ferrule_first_insertion_point(LLVMValueRef Ref) {
  BasicBlock *Block = unwrap<BasicBlock>(Ref);
  auto Point = Block->getFirstInsertionPt();
  return Point == Block->end() ? nullptr : wrap(&*Point);
}

unsigned ferrule_block_number_limit(LLVMValueRef F) { return compat::blockNumberLimit(*unwrap<Function>(F)); }

LLVMValueRef ferrule_simplify(LLVMValueRef Ref) {
  auto *I = unwrap<Instruction>(Ref);
  return wrap(simplifyInstruction(I, I->getDataLayout()));
}

uint64_t ferrule_object_size(LLVMValueRef Ref, LLVMModuleRef M) {
  const DataLayout &Layout = unwrap(M)->getDataLayout();
  if (auto *Parameter = dyn_cast<Argument>(unwrap(Ref)))
    return Parameter->getPassPointeeByValueCopySize(Layout);
  auto *Slot = dyn_cast<AllocaInst>(unwrap(Ref));
  auto Size =
      Slot ? Slot->getAllocationSize(Layout) : Layout.getTypeAllocSize(unwrap<GlobalVariable>(Ref)->getValueType());
  return Size && Size->isFixed() ? Size->getFixedValue() : 0;
}

unsigned ferrule_index_width(LLVMModuleRef M, unsigned Space) {
  return unwrap(M)->getDataLayout().getIndexSizeInBits(Space);
}

uint64_t ferrule_known_one_bits(LLVMValueRef Integer, LLVMModuleRef M) {
  return computeKnownBits(unwrap(Integer), unwrap(M)->getDataLayout()).One.zextOrTrunc(64).getZExtValue();
}

LLVMValueRef ferrule_rebase_constant_gep(LLVMValueRef Ref, LLVMValueRef Base, bool KeepFlags) {
  auto *Gep = cast<GEPOperator>(unwrap(Ref));
  SmallVector<Value *> Indices(Gep->indices());
  return wrap(ConstantExpr::getGetElementPtr(Gep->getSourceElementType(), unwrap<Constant>(Base), Indices,
                                             KeepFlags ? Gep->getNoWrapFlags() : GEPNoWrapFlags::none()));
}
