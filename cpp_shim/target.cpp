// Questions to the target.
#include "convert.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

static const TargetTransformInfo &info(const FerruleTarget *Target) {
  return *reinterpret_cast<const TargetTransformInfo *>(Target);
}

FerruleArch ferrule_arch(LLVMModuleRef M) {
  const Triple &Name = compat::tripleOf(*unwrap(M));
  if (Name.isAMDGCN())
    return FerruleArch_Amdgpu;
  if (Name.getArch() == Triple::hexagon)
    return FerruleArch_Hexagon;
  if (Name.isNVPTX())
    return FerruleArch_Nvptx;
  return Name.isSPIRV() ? FerruleArch_Spirv : FerruleArch_Other;
}

bool ferrule_is_for_opencl_driver(LLVMModuleRef M) { return compat::tripleOf(*unwrap(M)).getOS() == Triple::NVCL; }

const FerruleTarget *ferrule_target(FerruleAnalyses *Analyses, LLVMValueRef F) {
  return reinterpret_cast<const FerruleTarget *>(&manager(Analyses).getResult<TargetIRAnalysis>(*unwrap<Function>(F)));
}

bool ferrule_is_legal_type(const FerruleTarget *Target, LLVMTypeRef Ty) { return info(Target).isTypeLegal(unwrap(Ty)); }

unsigned ferrule_register_count(const FerruleTarget *Target, bool IsVector) {
  return info(Target).getNumberOfRegisters(info(Target).getRegisterClassForType(IsVector));
}

unsigned ferrule_flat_space(const FerruleTarget *Target) { return info(Target).getFlatAddressSpace(); }

unsigned ferrule_assumed_space(const FerruleTarget *Target, LLVMValueRef V) {
  return compat::assumedSpace(info(Target), unwrap(V));
}

unsigned ferrule_predicated_space(const FerruleTarget *Target, LLVMValueRef Condition, LLVMValueRef *Pointer) {
  auto [Tested, Space] = compat::predicatedSpace(info(Target), unwrap(Condition));
  *Pointer = wrap(Tested);
  return Space;
}

bool ferrule_is_noop_space_cast(const FerruleTarget *Target, unsigned From, unsigned To) {
  return info(Target).isNoopAddrSpaceCast(From, To);
}

bool ferrule_has_volatile_variant(const FerruleTarget *Target, LLVMValueRef Access, unsigned Space) {
  return info(Target).hasVolatileVariant(unwrap<Instruction>(Access), Space);
}

uint64_t ferrule_flat_operands(const FerruleTarget *Target, LLVMValueRef Call) {
  SmallVector<int, 2> Operands;
  uint64_t Bits = 0;
  if (compat::collectFlatOperands(info(Target), Operands, unwrap<IntrinsicInst>(Call)->getIntrinsicID()))
    for (int Operand : Operands)
      Bits |= uint64_t(1) << Operand;
  return Bits;
}

LLVMValueRef ferrule_rewrite_intrinsic(const FerruleTarget *Target, LLVMValueRef Call, LLVMValueRef Flat,
                                       LLVMValueRef Narrow) {
  return wrap(compat::rewriteIntrinsic(info(Target), unwrap<IntrinsicInst>(Call), unwrap(Flat), unwrap(Narrow)));
}
