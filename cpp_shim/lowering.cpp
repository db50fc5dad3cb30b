// Questions to the code generator.
#include "shim.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

static const TargetLowering &lowering(const FerruleLowering *Opaque) {
  return *reinterpret_cast<const TargetLowering *>(Opaque);
}

const FerruleLowering *ferrule_lowering(const FerruleTargetMachine *Machine, LLVMValueRef F) {
  auto *Subtarget = reinterpret_cast<const TargetMachine *>(Machine)->getSubtargetImpl(*unwrap<Function>(F));
  return reinterpret_cast<const FerruleLowering *>(Subtarget ? Subtarget->getTargetLowering() : nullptr);
}

FerruleMachineType ferrule_machine_type(const FerruleLowering *Opaque, LLVMModuleRef M, LLVMTypeRef Ty) {
  const TargetLowering &Lowering = lowering(Opaque);
  LLVMContext &Context = unwrap(M)->getContext();
  EVT Type = Lowering.getValueType(unwrap(M)->getDataLayout(), unwrap(Ty));
  bool IsPromoted = Lowering.getTypeAction(Context, Type) == TargetLowering::TypePromoteInteger;
  EVT Promoted = IsPromoted ? Lowering.getTypeToTransformTo(Context, Type) : Type;
  return {uint64_t(Promoted.getRawBits()), Type.getSizeInBits().getKnownMinValue(), Type.isInteger(),
          Lowering.isTypeLegal(Type), compat::hasManyConditionRegisters(Lowering, Type)};
}

bool ferrule_is_free_space_cast(const FerruleLowering *Lowering, unsigned From, unsigned To) {
  return lowering(Lowering).isFreeAddrSpaceCast(From, To);
}

bool ferrule_is_free_truncation(const FerruleLowering *Lowering, LLVMTypeRef From, LLVMTypeRef To) {
  return lowering(Lowering).isTruncateFree(unwrap(From), unwrap(To));
}

bool ferrule_uses_soft_float(const FerruleLowering *Lowering) { return lowering(Lowering).useSoftFloat(); }

bool ferrule_fuses_mask_and_test(const FerruleLowering *Lowering, LLVMValueRef Mask) {
  return lowering(Lowering).isMaskAndCmp0FoldingBeneficial(*unwrap<Instruction>(Mask));
}

bool ferrule_extracts_bit_fields(const FerruleLowering *Lowering) { return lowering(Lowering).hasExtractBitsInsn(); }
