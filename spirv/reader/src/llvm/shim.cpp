// What the C API of some version of LLVM cannot say or do. version.rs has the other differences between versions.
#include "llvm-c/Core.h"
#include "llvm-c/DebugInfo.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/RuntimeLibcalls.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/ModRef.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/Triple.h"
#include <mutex>

using namespace llvm;

namespace {

// build.rs links these into the command, and no others.
constexpr bool isServed(std::string_view Name) {
  return Name == "AArch64" || Name == "AMDGPU" || Name == "NVPTX" || Name == "X86";
}

void registerTargets() {
#define LLVM_TARGET(Name)                                                                                              \
  if constexpr (isServed(#Name)) {                                                                                     \
    LLVMInitialize##Name##TargetInfo();                                                                                \
    LLVMInitialize##Name##TargetMC();                                                                                  \
  }
#include "llvm/Config/Targets.def"
#if LLVM_VERSION_MAJOR < 22
  InitializeAllTargetInfos();
  InitializeAllTargetMCs();
  InitializeAllTargets();
#endif
}

// Null where this LLVM was built without the target.
const Target *findTarget(const Triple &Wanted) {
  static std::once_flag Registered;
  std::call_once(Registered, registerTargets);
  std::string Error;
#if LLVM_VERSION_MAJOR >= 21
  return TargetRegistry::lookupTarget(Wanted, Error);
#else
  return TargetRegistry::lookupTarget(Wanted.str(), Error);
#endif
}

std::unique_ptr<MCSubtargetInfo> subtarget(const Target &Found, const Triple &Wanted, StringRef Cpu) {
#if LLVM_VERSION_MAJOR >= 22
  return std::unique_ptr<MCSubtargetInfo>(Found.createMCSubtargetInfo(Wanted, Cpu, ""));
#else
  return std::unique_ptr<MCSubtargetInfo>(Found.createMCSubtargetInfo(Wanted.str(), Cpu, ""));
#endif
}

// Empty where only a code generator knows it, and there is none.
std::string dataLayout(const Triple &Wanted) {
#if LLVM_VERSION_MAJOR >= 22
  return Wanted.computeDataLayout();
#else
  const Target *Found = findTarget(Wanted);
  if (!Found)
    return "";
#if LLVM_VERSION_MAJOR >= 21
  const Triple &Name = Wanted;
#else
  const std::string &Name = Wanted.str();
#endif
  std::unique_ptr<TargetMachine> Machine(Found->createTargetMachine(Name, "", "", TargetOptions(), std::nullopt));
  return Machine ? Machine->createDataLayout().getStringRepresentation() : "";
#endif
}

} // namespace

extern "C" char *ferrule_data_layout(const char *Name) { return LLVMCreateMessage(dataLayout(Triple(Name)).c_str()); }

// Null where LLVM lacks the target or the CPU. Otherwise the CPU's features, each between two commas.
extern "C" char *ferrule_cpu_features(const char *Name, const char *Cpu) {
  Triple Wanted(Name);
  const Target *Found = findTarget(Wanted);
  if (!Found || !subtarget(*Found, Wanted, "")->isCPUStringValid(Cpu))
    return nullptr;
  std::string Features = ",";
  for (const auto &Feature : subtarget(*Found, Wanted, Cpu)->getEnabledProcessorFeatures()) {
#if LLVM_VERSION_MAJOR >= 23
    Features.append(Feature->key()).push_back(',');
#else
    Features.append(Feature.Key).push_back(',');
#endif
  }
  return LLVMCreateMessage(Features.c_str());
}

// The functions of C's library that the optimizer knows on any target, each before a comma.
extern "C" char *ferrule_library_names() {
  std::string Names;
#if LLVM_VERSION_MAJOR >= 22
  for (unsigned Function = Begin_LibFunc; Function != End_LibFunc; ++Function)
    Names.append(TargetLibraryInfo::getStandardName(LibFunc(Function))).push_back(',');
#else
  // Only a function that is available has a name.
  TargetLibraryInfoImpl Table{Triple()};
  TargetLibraryInfo Library(Table);
  for (unsigned Function = 0; Function != NumLibFuncs; ++Function) {
    Table.setAvailable(LibFunc(Function));
    Names.append(Library.getName(LibFunc(Function))).push_back(',');
  }
#endif
  return LLVMCreateMessage(Names.c_str());
}

// The functions that the code generator may call, each before a comma.
extern "C" char *ferrule_runtime_names(const char *Name) {
  RTLIB::RuntimeLibcallsInfo Runtime{Triple(Name)};
  std::string Names;
#if LLVM_VERSION_MAJOR >= 22
  for (RTLIB::LibcallImpl Function : RTLIB::libcall_impls())
    if (Runtime.isAvailable(Function))
      Names.append(Runtime.getLibcallImplName(Function)).push_back(',');
#else
  for (unsigned Call = 0; Call != RTLIB::UNKNOWN_LIBCALL; ++Call)
    if (const char *Function = Runtime.getLibcallName(RTLIB::Libcall(Call)))
      Names.append(Function).push_back(',');
#endif
#if LLVM_VERSION_MAJOR < 21
  // The table has GNU's names for these, which the x86 back end replaces.
  Names.append("__truncsfhf2,__extendhfsf2,");
#endif
  return LLVMCreateMessage(Names.c_str());
}

// Null, with a message, on failure. The C API's reader would tell that to the context's handler of diagnostics.
extern "C" LLVMModuleRef ferrule_copy_module(LLVMModuleRef Original, LLVMContextRef Destination, char **Message) {
  SmallVector<char, 0> Bitcode;
  raw_svector_ostream Stream(Bitcode);
  WriteBitcodeToFile(*unwrap(Original), Stream);
  auto Copy = parseBitcodeFile(MemoryBufferRef(Stream.str(), ""), *unwrap(Destination));
  if (Copy)
    return wrap(Copy->release());
  *Message = LLVMCreateMessage(toString(Copy.takeError()).c_str());
  return nullptr;
}

// The number in `memory(read)`. It has a field for each kind of memory, and versions differ in their kinds.
extern "C" uint64_t ferrule_read_only_effects() { return MemoryEffects::readOnly().toIntValue(); }

// The C API has this from 20 on.
extern "C" LLVMValueRef ferrule_function_or_variable(LLVMModuleRef Owner, const char *Name, size_t Length) {
  return wrap(dyn_cast_or_null<GlobalObject>(unwrap(Owner)->getNamedValue(StringRef(Name, Length))));
}

// The C API has this from 20 on.
extern "C" void ferrule_set_scope(LLVMValueRef Atomic, const char *Name, size_t Length) {
  auto *Operation = unwrap<Instruction>(Atomic);
  SyncScope::ID Scope = Operation->getContext().getOrInsertSyncScopeID(StringRef(Name, Length));
  TypeSwitch<Instruction *>(Operation).Case<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst, FenceInst>(
      [Scope](auto *Found) { Found->setSyncScopeID(Scope); });
}

// The overload of an intrinsic that has this type, or null.
extern "C" LLVMValueRef ferrule_overload(LLVMModuleRef Owner, unsigned Id, LLVMTypeRef Signature) {
  SmallVector<Type *> Overloads;
#if LLVM_VERSION_MAJOR >= 23
  bool Exists = Intrinsic::isSignatureValid(Id, unwrap<FunctionType>(Signature), Overloads);
#else
  bool Exists = Intrinsic::getIntrinsicSignature(Id, unwrap<FunctionType>(Signature), Overloads);
#endif
  return Exists ? LLVMGetIntrinsicDeclaration(Owner, Id, wrap(Overloads.data()), Overloads.size()) : nullptr;
}

extern "C" bool ferrule_constraints_suit(LLVMTypeRef Signature, const char *Constraints, size_t Length) {
  return !errorToBool(InlineAsm::verify(unwrap<FunctionType>(Signature), StringRef(Constraints, Length)));
}

// A struct may point to itself, so it gets its members last. Being distinct, it takes no other node with it then.
extern "C" LLVMMetadataRef ferrule_settle_composite(LLVMMetadataRef Temporary) {
  return wrap(MDNode::replaceWithDistinct(TempDICompositeType(unwrap<DICompositeType>(Temporary))));
}

extern "C" LLVMMetadataRef ferrule_distinct_copy(LLVMMetadataRef Node) {
  return wrap(MDNode::replaceWithDistinct(unwrap<MDNode>(Node)->clone()));
}

extern "C" void ferrule_set_members(LLVMMetadataRef Composite, LLVMMetadataRef Members) {
  unwrap<DICompositeType>(Composite)->replaceElements(unwrap<MDTuple>(Members));
}

// The C API has no operand for the declaration of a method.
extern "C" LLVMMetadataRef ferrule_subprogram(LLVMDIBuilderRef Builder, LLVMMetadataRef Scope, LLVMMetadataRef Name,
                                              LLVMMetadataRef Symbol, LLVMMetadataRef File, unsigned Line,
                                              LLVMMetadataRef Signature, unsigned BodyLine, unsigned Flags,
                                              bool IsLocal, bool IsDefinition, bool IsOptimized,
                                              LLVMMetadataRef Declaration) {
  return wrap(unwrap(Builder)->createFunction(cast_or_null<DIScope>(unwrap(Scope)), unwrap<MDString>(Name)->getString(),
                                              unwrap<MDString>(Symbol)->getString(), unwrap<DIFile>(File), Line,
                                              unwrap<DISubroutineType>(Signature), BodyLine, DINode::DIFlags(Flags),
                                              DISubprogram::toSPFlags(IsLocal, IsDefinition, IsOptimized), nullptr,
                                              cast_or_null<DISubprogram>(unwrap(Declaration))));
}

// Whether code or an initializer has the function's address as a pointer of fewer bits.
extern "C" bool ferrule_is_truncated(LLVMValueRef Address) {
  auto *Defined = unwrap<Function>(Address);
  const DataLayout &Layout = Defined->getParent()->getDataLayout();
  return any_of(Defined->users(), [&](User *Cast) {
    return isa<ConstantExpr>(Cast) && Cast->getType()->isPointerTy() && cast<Constant>(Cast)->isConstantUsed() &&
           Layout.getTypeSizeInBits(Cast->getType()) < Layout.getTypeSizeInBits(Defined->getType());
  });
}
