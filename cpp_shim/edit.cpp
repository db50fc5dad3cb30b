// Changes that LLVM's C API lacks.
#include "convert.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/DebugProgramInstruction.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

LLVMValueRef ferrule_insert_space_cast(LLVMValueRef V, LLVMTypeRef To, LLVMValueRef Before, LLVMValueRef LocatedAs) {
  auto *Cast = new AddrSpaceCastInst(unwrap(V), unwrap(To));
  // Ahead of the debug records there, which may come to name the cast.
  auto Point = unwrap<Instruction>(Before)->getIterator();
  Point.setHeadBit(true);
  Cast->insertBefore(Point);
  Cast->setDebugLoc(unwrap<Instruction>(LocatedAs)->getDebugLoc());
  return wrap(Cast);
}

LLVMValueRef ferrule_insert_copy(LLVMValueRef I, LLVMValueRef Before) {
  Instruction *Copy = unwrap<Instruction>(I)->clone();
  Copy->insertBefore(unwrap<Instruction>(Before)->getIterator());
  Copy->setName(unwrap(I)->getName());
  return wrap(Copy);
}

void ferrule_set_type(LLVMValueRef I, LLVMTypeRef To) { unwrap(I)->mutateType(unwrap(To)); }

void ferrule_drop_poison_flags(LLVMValueRef I) { unwrap<Instruction>(I)->dropPoisonGeneratingAnnotations(); }

LLVMValueRef ferrule_declare_intrinsic(LLVMModuleRef M, unsigned Id, LLVMTypeRef Signature) {
  return wrap(compat::declareIntrinsic(*unwrap(M), Id, unwrap<FunctionType>(Signature)));
}

void ferrule_set_callee(LLVMValueRef Call, LLVMValueRef F) {
  unwrap<CallBase>(Call)->setCalledFunction(unwrap<Function>(F));
}

static AttributeList keptAttributes(LLVMContext &Context, AttributeList Old, FerruleKept Kept, bool HasSameResult) {
  SmallVector<AttributeSet> Parameters;
  for (unsigned Position : ArrayRef(Kept.positions, Kept.count))
    Parameters.push_back(Old.getParamAttrs(Position));
  return AttributeList::get(Context, Old.getFnAttrs(), HasSameResult ? Old.getRetAttrs() : AttributeSet(), Parameters);
}

LLVMValueRef ferrule_insert_reshaped_call(LLVMValueRef Call, LLVMValueRef F, FerruleKept Kept,
                                          const LLVMValueRef *Further, size_t Count) {
  auto *Old = unwrap<CallInst>(Call);
  SmallVector<Value *> Arguments;
  for (unsigned Position : ArrayRef(Kept.positions, Kept.count))
    Arguments.push_back(Old->getArgOperand(Position));
  for (LLVMValueRef Argument : ArrayRef(Further, Count))
    Arguments.push_back(unwrap(Argument));
  SmallVector<OperandBundleDef> Bundles;
  Old->getOperandBundlesAsDefs(Bundles);
  CallInst *New = CallInst::Create(unwrap<Function>(F), Arguments, Bundles, "", Old->getIterator());
  bool HasSameResult = New->getType() == Old->getType();
  New->setCallingConv(Old->getCallingConv());
  New->setTailCallKind(Old->getTailCallKind());
  New->setAttributes(keptAttributes(Old->getContext(), Old->getAttributes(), Kept, HasSameResult));
  New->copyMetadata(*Old, {LLVMContext::MD_dbg, LLVMContext::MD_prof});
  if (HasSameResult) {
    New->copyIRFlags(Old);
    New->copyMetadata(*Old);
    New->takeName(Old);
  }
  return wrap(New);
}

void ferrule_move_debug_uses(LLVMValueRef From, LLVMValueRef To) {
  compat::forEachDebugUser(unwrap(From),
                           [&](auto *Record) { Record->replaceVariableLocationOp(unwrap(From), unwrap(To)); });
}

void ferrule_extend_debug_uses(LLVMValueRef V, unsigned FromWidth, unsigned ToWidth) {
  auto Extension = DIExpression::getExtOps(FromWidth, ToWidth, false);
  compat::forEachDebugValue(unwrap(V), [&](auto *Record) {
    for (unsigned Position : seq(Record->getNumVariableLocationOps()))
      if (Record->getVariableLocationOp(Position) == unwrap(V))
        Record->setExpression(DIExpression::appendOpsToArg(Record->getExpression(), Extension, Position, true));
  });
}

void ferrule_move_debug_uses_by_block(LLVMValueRef From, const LLVMValueRef *Copies, size_t Count) {
  DenseMap<const BasicBlock *, Value *> InBlock;
  for (LLVMValueRef Copy : ArrayRef(Copies, Count))
    InBlock[unwrap<Instruction>(Copy)->getParent()] = unwrap(Copy);
  compat::forEachDebugUser(unwrap(From), [&](auto *Record) {
    if (Value *Copy = InBlock.lookup(Record->getParent()))
      Record->replaceVariableLocationOp(unwrap(From), Copy);
  });
}

void ferrule_move_ahead_of(LLVMValueRef I, LLVMValueRef Before) {
  auto Point = unwrap<Instruction>(Before)->getIterator();
  Point.setHeadBit(true);
  compat::moveBefore(*unwrap<Instruction>(I), Point);
}

void ferrule_park_instruction(LLVMValueRef Ref) {
  auto *I = unwrap<Instruction>(Ref);
  salvageDebugInfo(*I);
  I->removeFromParent();
  I->dropAllReferences();
}

void ferrule_position_at_start(LLVMBuilderRef Builder, LLVMValueRef I) {
  LLVMPositionBuilderBeforeInstrAndDbgRecords(Builder, I);
}

void ferrule_ensure_location(LLVMValueRef Ref) {
  auto *I = unwrap<Instruction>(Ref);
  if (DISubprogram *Scope = I->getFunction()->getSubprogram(); Scope && !I->getDebugLoc())
    I->setDebugLoc(DILocation::get(I->getContext(), 0, 0, Scope));
}

void ferrule_free_instruction(LLVMValueRef I) { unwrap(I)->deleteValue(); }

void ferrule_copy_metadata(LLVMValueRef From, LLVMValueRef To, const unsigned *Kinds, size_t Count) {
  unwrap<Instruction>(To)->copyMetadata(*unwrap<Instruction>(From), ArrayRef(Kinds, Count));
}

LLVMValueRef ferrule_split_predecessors(LLVMValueRef Block, const LLVMValueRef *Predecessors, size_t Count) {
  ArrayRef Blocks(reinterpret_cast<BasicBlock *const *>(Predecessors), Count);
  BasicBlock *Edge = SplitBlockPredecessors(unwrap<BasicBlock>(Block), Blocks, ".edge");
  return Edge ? wrap(Edge->getTerminator()) : nullptr;
}

LLVMValueRef ferrule_insert_conditional_block(LLVMValueRef Condition, LLVMValueRef Before) {
  return wrap(SplitBlockAndInsertIfThen(unwrap(Condition), unwrap<Instruction>(Before)->getIterator(), false));
}

void ferrule_insert_if_else(LLVMValueRef Condition, LLVMValueRef Before, LLVMValueRef *IfTrue, LLVMValueRef *IfFalse) {
  Instruction *Then, *Else;
  SplitBlockAndInsertIfThenElse(unwrap(Condition), unwrap<Instruction>(Before)->getIterator(), &Then, &Else);
  *IfTrue = wrap(Then);
  *IfFalse = wrap(Else);
}

void ferrule_copy_blocks(const LLVMValueRef *Refs, size_t Count, LLVMValueRef *Copied) {
  ArrayRef Blocks(reinterpret_cast<BasicBlock *const *>(Refs), Count);
  ValueToValueMapTy Map;
  SmallVector<BasicBlock *> Copies;
  BasicBlock *Next = Blocks.back()->getNextNode();
  for (BasicBlock *Block : Blocks) {
    BasicBlock *Copy = CloneBasicBlock(Block, Map, ".copy", Block->getParent());
    if (Next)
      Copy->moveBefore(Next);
    Map[Block] = Copy;
    Copied[Copies.size()] = wrap(static_cast<Value *>(Copy));
    Copies.push_back(Copy);
  }
  for (BasicBlock *Copy : drop_begin(Copies))
    for (PHINode &Phi : Copy->phis())
      Phi.removeIncomingValueIf([&](unsigned At) { return !Map.count(Phi.getIncomingBlock(At)); }, false);
  remapInstructionsInBlocks(Copies, Map);
  SmallVector<MDNode *> Scopes;
  identifyNoAliasScopesToClone(Blocks, Scopes);
  cloneAndAdaptNoAliasScopes(Scopes, Copies, Blocks.front()->getContext(), "copy");
}

void ferrule_rename_predecessor(LLVMValueRef Block, LLVMValueRef From, LLVMValueRef To) {
  unwrap<BasicBlock>(Block)->replacePhiUsesWith(unwrap<BasicBlock>(From), unwrap<BasicBlock>(To));
}

void ferrule_move_successor_up(LLVMValueRef Ref) {
  auto *Jump = unwrap<Instruction>(Ref);
  BasicBlock *Block = Jump->getParent(), *Next = Jump->getSuccessor(0);
  Next->replaceSuccessorsPhiUsesWith(Block);
  Block->splice(Jump->getIterator(), Next);
  new UnreachableInst(Next->getContext(), Next);
}

LLVMValueRef ferrule_copy_function(LLVMValueRef F) {
  ValueToValueMapTy Copies;
  return wrap(CloneFunction(unwrap<Function>(F), Copies));
}

LLVMValueRef ferrule_move_function(LLVMValueRef Ref, LLVMTypeRef Signature, FerruleKept Kept) {
  Function *Old = unwrap<Function>(Ref);
  Function *New = Function::Create(unwrap<FunctionType>(Signature), Old->getLinkage(), Old->getAddressSpace());
  Old->getParent()->getFunctionList().insert(Old->getIterator(), New);
  New->copyAttributesFrom(Old);
  bool HasSameResult = New->getReturnType() == Old->getReturnType();
  New->setAttributes(keptAttributes(Old->getContext(), Old->getAttributes(), Kept, HasSameResult));
  New->setComdat(Old->getComdat());
  New->copyMetadata(Old, 0);
  // It names parameters by their positions.
  if (Kept.count != Old->arg_size())
    New->eraseMetadata(LLVMContext::MD_callback);
  Old->clearMetadata();
  New->takeName(Old);
  New->splice(New->begin(), Old);
  for (auto [From, To] : zip(ArrayRef(Kept.positions, Kept.count), New->args()))
    To.takeName(Old->getArg(From));
  Old->replaceAllUsesWith(New);
  return wrap(New);
}

void ferrule_forbid_debugger_calls(LLVMValueRef F) {
  if (DISubprogram *Scope = unwrap<Function>(F)->getSubprogram(); Scope && Scope->getType())
    Scope->replaceType(MDNode::replaceWithPermanent(Scope->getType()->cloneWithCC(dwarf::DW_CC_nocall)));
}

void ferrule_free_function(FerruleAnalyses *Analyses, LLVMValueRef Ref) {
  Function *F = unwrap<Function>(Ref);
  manager(Analyses).clear(*F, F->getName());
  F->eraseFromParent();
}
