// Every difference between the versions of LLVM that C++ meets.
// What Rust reads straight from memory is in src/ir/layout.rs.
#ifndef FERRULE_COMPAT_H
#define FERRULE_COMPAT_H

#include "llvm/Config/llvm-config.h"

// Version 2 adds the callback before code generation.
#if LLVM_VERSION_MAJOR >= 22
#define FERRULE_PLUGIN_API_VERSION 2
#define FERRULE_PLUGIN_HEADER "llvm/Plugins/PassPlugin.h"
#else
#define FERRULE_PLUGIN_API_VERSION 1
#define FERRULE_PLUGIN_HEADER "llvm/Passes/PassPlugin.h"
#endif

#ifdef __cplusplus

#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/DebugProgramInstruction.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/Pass.h"
#include "llvm/Support/DebugCounter.h"
#include "llvm/TargetParser/Triple.h"

// Classes with large headers are template parameters, so that only the files that use them include those.
namespace compat {

using namespace llvm;

// Modules and functions

inline decltype(auto) tripleOf(const Module &M) {
#if LLVM_VERSION_MAJOR >= 21
  return M.getTargetTriple();
#else
  return Triple(M.getTargetTriple());
#endif
}

#if LLVM_VERSION_MAJOR < 21
// The entry of !nvvm.annotations is {function, "kernel", 1}. Going from the function to it spares a walk of them all.
inline std::optional<bool> annotatedAsKernel(const Function &F) {
  if (!F.isUsedByMetadata())
    return std::nullopt;
  for (const auto &[Place, Owner] : ValueAsMetadata::getIfExists(const_cast<Function *>(&F))->UseMap) {
    auto *Entry = dyn_cast_or_null<MDTuple>(dyn_cast_if_present<Metadata *>(Owner.first));
    for (unsigned Key = 1; Entry && Key + 1 < Entry->getNumOperands(); Key += 2) {
      auto *Name = dyn_cast_or_null<MDString>(Entry->getOperand(Key));
      auto *Setting = mdconst::dyn_extract_or_null<ConstantInt>(Entry->getOperand(Key + 1));
      if (Name && Name->getString() == "kernel" && Setting)
        return Setting->isOne();
    }
  }
  return std::nullopt;
}
#endif

inline bool isPtxKernel(const Function &F) {
#if LLVM_VERSION_MAJOR < 21
  if (std::optional<bool> IsKernel = annotatedAsKernel(F))
    return *IsKernel;
#endif
  return F.getCallingConv() == CallingConv::PTX_Kernel;
}

inline bool isCallable(CallingConv::ID Convention) {
#if LLVM_VERSION_MAJOR >= 21
  return isCallableCC(Convention);
#else
  using namespace CallingConv;
  return !is_contained({AMDGPU_KERNEL, SPIR_KERNEL, AMDGPU_VS, AMDGPU_GS, AMDGPU_PS, AMDGPU_CS, AMDGPU_HS, AMDGPU_LS,
                        AMDGPU_ES, AMDGPU_CS_Chain, AMDGPU_CS_ChainPreserve},
                       Convention);
#endif
}

// Zero where blocks have no numbers.
inline unsigned blockNumberLimit([[maybe_unused]] const Function &F) {
#if LLVM_VERSION_MAJOR >= 20
  return F.getMaxBlockNumber();
#else
  return 0;
#endif
}

// Instructions

inline bool haveSameFlags(const Instruction &A, const Instruction &B) {
#if LLVM_VERSION_MAJOR >= 23
  // These no longer lie among the optional data.
  if (isa<FPMathOperator>(A) && A.getFastMathFlags() != B.getFastMathFlags())
    return false;
#endif
  return A.getRawSubclassOptionalData() == B.getRawSubclassOptionalData();
}

inline void moveBefore(Instruction &I, BasicBlock::iterator Point) {
#if LLVM_VERSION_MAJOR >= 20
  I.moveBefore(Point);
#else
  I.moveBefore(*Point->getParent(), Point);
#endif
}

template <typename Bits, typename Query> Bits knownBits(const Value *V, const Query &Context) {
#if LLVM_VERSION_MAJOR >= 21
  return computeKnownBits(V, Context);
#else
  return computeKnownBits(V, 0, Context);
#endif
}

// Intrinsics

// No function has the identifier of one that a version lacks.
namespace intrinsic {
using namespace llvm::Intrinsic;
#if LLVM_VERSION_MAJOR < 20
constexpr ID fake_use = num_intrinsics;
#endif
} // namespace intrinsic

// The overload with that signature, or null if there is none.
inline Function *declareIntrinsic(Module &M, Intrinsic::ID Id, FunctionType *Signature) {
  SmallVector<Type *> Overloads;
#if LLVM_VERSION_MAJOR >= 23
  bool Exists = Intrinsic::isSignatureValid(Id, Signature, Overloads);
#else
  bool Exists = Intrinsic::getIntrinsicSignature(Id, Signature, Overloads);
#endif
#if LLVM_VERSION_MAJOR >= 20
  return Exists ? Intrinsic::getOrInsertDeclaration(&M, Id, Overloads) : nullptr;
#else
  return Exists ? Intrinsic::getDeclaration(&M, Id, Overloads) : nullptr;
#endif
}

// Debug information. Before 22 a variable's location may be an intrinsic, with the same methods as a record.

template <typename Visitor> void forEachDebugUser(Value *V, Visitor Visit) {
  SmallVector<DbgVariableRecord *> Records;
#if LLVM_VERSION_MAJOR >= 22
  findDbgUsers(V, Records);
#else
  SmallVector<DbgVariableIntrinsic *> Calls;
  findDbgUsers(Calls, V, &Records);
  for_each(Calls, Visit);
#endif
  for_each(Records, Visit);
}

template <typename Visitor> void forEachDebugValue(Value *V, Visitor Visit) {
  SmallVector<DbgVariableRecord *> Records;
#if LLVM_VERSION_MAJOR >= 22
  findDbgValues(V, Records);
#else
  SmallVector<DbgValueInst *> Calls;
  findDbgValues(Calls, V, &Records);
  for_each(Calls, Visit);
#endif
  for_each(Records, Visit);
}

// Debug counters

#if LLVM_VERSION_MAJOR >= 22
struct Counter : DebugCounter::CounterInfo {
  using CounterInfo::CounterInfo;
  bool allows() { return DebugCounter::shouldExecute(*this); }
};
#else
struct Counter {
  unsigned Id;
  Counter(StringRef Name, StringRef Description) : Id(DebugCounter::registerCounter(Name, Description)) {}
  // shouldExecute is compiled to `true` where assertions are off.
  bool allows() {
    DebugCounter &All = DebugCounter::instance();
    return !(All.Enabled || All.ShouldPrintCounter) || DebugCounter::shouldExecuteImpl(Id);
  }
};
#endif

// Targets

template <typename Lowering, typename MachineType>
bool hasManyConditionRegisters(const Lowering &Target, [[maybe_unused]] MachineType Type) {
#if LLVM_VERSION_MAJOR >= 22
  return Target.hasMultipleConditionRegisters(Type);
#else
  return Target.hasMultipleConditionRegisters();
#endif
}

enum GpuSpace : unsigned { Global = 1, Shared = 3, Constant = 4, Stack = 5, Unknown = ~0u };

// Older back ends have the same conventions for allocas and kernels' arguments, and rely on them in passes of their
// own, but their hook does not tell of them.
template <typename Info> unsigned assumedSpace(const Info &Target, const Value *V) {
#if LLVM_VERSION_MAJOR < 22
  if (auto *Slot = dyn_cast<AllocaInst>(V); Slot && tripleOf(*Slot->getModule()).isNVPTX())
    return Stack;
  if (auto *Parameter = dyn_cast<Argument>(V); Parameter && !Parameter->hasByValAttr() && !Parameter->hasByRefAttr()) {
    const Function &F = *Parameter->getParent();
    if (F.getCallingConv() == CallingConv::AMDGPU_KERNEL && tripleOf(*F.getParent()).isAMDGCN())
      return Global;
    // OpenCL's driver may pass a kernel a pointer to any space.
    if (isPtxKernel(F))
      if (const Triple &Name = tripleOf(*F.getParent()); Name.isNVPTX() && Name.getOS() != Triple::NVCL)
        return Global;
  }
#endif
  return Target.getAssumedAddrSpace(V);
}

template <typename Info> std::pair<const Value *, unsigned> predicatedSpace(const Info &Target, const Value *Test) {
#if LLVM_VERSION_MAJOR < 21
  // A cluster has no space of its own yet, and the hook takes its memory for this block's.
  if (auto *Call = dyn_cast<IntrinsicInst>(Test))
    if (Call->getIntrinsicID() == Intrinsic::nvvm_isspacep_shared_cluster)
      return {nullptr, Unknown};
#endif
  return Target.getPredicatedAddrSpace(Test);
}

#if LLVM_VERSION_MAJOR < 20
// NVPTX's hooks do not yet take its tests of a pointer's space.
inline unsigned spaceTestedBy(Intrinsic::ID Id) {
  switch (Id) {
  case Intrinsic::nvvm_isspacep_global:
    return Global;
  case Intrinsic::nvvm_isspacep_shared:
    return Shared;
  case Intrinsic::nvvm_isspacep_const:
    return Constant;
  case Intrinsic::nvvm_isspacep_local:
    return Stack;
  default:
    return Unknown;
  }
}
#endif

template <typename Info> bool collectFlatOperands(const Info &Target, SmallVectorImpl<int> &Found, Intrinsic::ID Id) {
#if LLVM_VERSION_MAJOR < 20
  if (spaceTestedBy(Id) != Unknown) {
    Found.push_back(0);
    return true;
  }
#endif
  return Target.collectFlatAddressOperands(Found, Id);
}

template <typename Info> Value *rewriteIntrinsic(const Info &Target, IntrinsicInst *Call, Value *Flat, Value *Narrow) {
#if LLVM_VERSION_MAJOR < 20
  if (unsigned Tested = spaceTestedBy(Call->getIntrinsicID()); Tested != Unknown) {
    unsigned Space = Narrow->getType()->getPointerAddressSpace();
    bool IsKnown = is_contained({Global, Shared, Constant, Stack}, Space);
    return IsKnown ? ConstantInt::getBool(Call->getContext(), Space == Tested) : nullptr;
  }
#endif
  return Target.rewriteIntrinsicWithAddressSpace(Call, Flat, Narrow);
}

// Pipelines

// A callback that takes the phase, as one of the kind that the optimiser's extension points call.
template <typename Callback> auto toldThePhase(Callback Extend) {
#if LLVM_VERSION_MAJOR >= 20
  return Extend;
#else
  // A pipeline drops the bodies that other modules have only if no link follows, and does so before these points.
  return [Extend](auto &SoFar, auto Level) {
    bool IsLast = any_of(SoFar.Passes, [](auto &Pass) { return Pass->name() == "EliminateAvailableExternallyPass"; });
    Extend(SoFar, Level, IsLast ? ThinOrFullLTOPhase::None : ThinOrFullLTOPhase::FullLTOPreLink);
  };
#endif
}

} // namespace compat

#endif
#endif
