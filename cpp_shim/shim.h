// The whole contract between Ferrule's Rust and LLVM's C++. The shim forwards and converts; it takes no decision.
// Nothing here checks its arguments: src/ir does.
#ifndef FERRULE_SHIM_H
#define FERRULE_SHIM_H

#include "compat.h"
#include "llvm-c/Comdat.h"
#include "llvm-c/Core.h"
#include "llvm-c/Error.h"
#include "llvm-c/Target.h"
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
  const char *data;
  size_t length;
} FerruleText;

#define FERRULE_NO_SPACE 0xffffffffu

// This version's own numbers, which src/ir/layout.rs converts.

typedef enum {
#define HANDLE_VALUE(Name) FerruleValueKind_##Name,
#include "llvm/IR/Value.def"
} FerruleValueKind;

typedef enum {
#define HANDLE_INST(Number, Name, Class) FerruleOpcode_##Name = Number,
#include "llvm/IR/Instruction.def"
} FerruleOpcode;

// registration.cpp

typedef struct FerrulePass FerrulePass;
typedef struct FerrulePassBuilder FerrulePassBuilder;
typedef struct FerrulePipeline FerrulePipeline;
typedef struct FerruleTargetMachine FerruleTargetMachine;
typedef struct FerruleAnalyses FerruleAnalyses;

typedef enum { FerruleChange_Nothing, FerruleChange_Instructions, FerruleChange_ControlFlow } FerruleChange;

typedef enum {
  FerrulePhase_None,
  FerrulePhase_ThinLTOPreLink,
  FerrulePhase_ThinLTOPostLink,
  FerrulePhase_FullLTOPreLink,
  FerrulePhase_FullLTOPostLink
} FerrulePhase;

typedef struct {
  // The name of the table's row, or null past its end.
  const char *(*row_name)(size_t row);
  // Null where the text names no Ferrule pass over that unit. The machine is the host's, and null if it has none.
  FerrulePass *(*parse)(FerruleText text, bool over_module, const FerruleTargetMachine *);
  void (*drop)(FerrulePass *);
  const char *(*name)(const FerrulePass *);
  FerruleText (*spelling)(const FerrulePass *);
  bool (*is_required)(const FerrulePass *);
  FerruleChange (*run_on_function)(const FerrulePass *, LLVMValueRef, FerruleAnalyses *);
  FerruleChange (*run_on_module)(const FerrulePass *, LLVMModuleRef, FerruleAnalyses *);
  // These two are called in pairs: ahead of the optimiser's late passes or of a link's, and after them.
  void (*prepare_pipeline)(FerrulePipeline *, FerrulePhase, bool optimizing);
  void (*extend_pipeline)(FerrulePipeline *, FerrulePhase, bool optimizing);
} FerruleCallbacks;

typedef void FerruleRegister(FerrulePassBuilder *);
// Returns whether it has generated the code itself.
typedef bool FerruleBeforeCodegen(LLVMModuleRef, FerruleTargetMachine *, int file_type, void *stream);

typedef struct {
  uint32_t api_version;
  const char *name;
  const char *version;
  FerruleRegister *register_callbacks;
#if FERRULE_PLUGIN_API_VERSION >= 2
  FerruleBeforeCodegen *before_codegen;
#endif
} FerrulePluginInfo;

FerrulePluginInfo ferrule_plugin_info(const char *version, FerruleRegister *, FerruleBeforeCodegen *);
// Every host rejects this. Only the fields that all versions have are written, since the host has made room for them.
FerrulePluginInfo ferrule_refusal(void);
void ferrule_register(FerrulePassBuilder *, const FerruleCallbacks *);
// Declares -ferrule-passes on the first call. Returns whether it was given.
bool ferrule_passes_option(FerruleText *value);
// Whether one of LLVM's own options was given.
bool ferrule_has_option(FerruleText name);
LLVMErrorRef ferrule_append_pipeline(FerrulePipeline *, FerruleText);
// For a host that has no pass builder of its own.
LLVMErrorRef ferrule_run_pipeline(LLVMModuleRef, FerruleTargetMachine *, const FerruleCallbacks *, FerruleText);
// The text is a pipeline of LLVM's own function passes.
LLVMErrorRef ferrule_run_function_passes(FerruleAnalyses *, const LLVMValueRef *functions, size_t count, FerruleText);

// diagnostics.cpp

typedef enum { FerruleRemark_Passed, FerruleRemark_Missed, FerruleRemark_Analysis } FerruleRemark;

__attribute__((noreturn)) void ferrule_fatal_error(FerruleText message, bool internal);
// The caller frees the text. A name that is not mangled comes back as it is.
char *ferrule_demangle(FerruleText name);
bool ferrule_remarks_enabled(LLVMContextRef, FerruleRemark, const char *pass);
// The subject is an instruction or a function.
void ferrule_remark(FerruleAnalyses *, FerruleRemark, const char *pass, const char *name, LLVMValueRef subject,
                    FerruleText message);

typedef struct FerruleCounter FerruleCounter;

// The counter, and so both strings, must last as long as the process.
FerruleCounter *ferrule_register_counter(const char *name, const char *description);
bool ferrule_counter_allows(FerruleCounter *);
// Takes one item of -debug-counter.
void ferrule_limit_counter(FerruleText setting);

// values.cpp: queries that LLVM's C API lacks.

#define FERRULE_INTRINSICS(X)                                                                                          \
  X(Abs, abs)                                                                                                          \
  X(Ctlz, ctlz)                                                                                                        \
  X(Ctpop, ctpop)                                                                                                      \
  X(Cttz, cttz)                                                                                                        \
  X(SAddSat, sadd_sat)                                                                                                 \
  X(SAddOverflow, sadd_with_overflow)                                                                                  \
  X(SMax, smax)                                                                                                        \
  X(SMin, smin)                                                                                                        \
  X(SMulOverflow, smul_with_overflow)                                                                                  \
  X(SSubSat, ssub_sat)                                                                                                 \
  X(SSubOverflow, ssub_with_overflow)                                                                                  \
  X(UAddSat, uadd_sat)                                                                                                 \
  X(UAddOverflow, uadd_with_overflow)                                                                                  \
  X(UMax, umax)                                                                                                        \
  X(UMin, umin)                                                                                                        \
  X(UMulOverflow, umul_with_overflow)                                                                                  \
  X(USubSat, usub_sat)                                                                                                 \
  X(USubOverflow, usub_with_overflow)                                                                                  \
  X(VScale, vscale)                                                                                                    \
  X(Assume, assume)                                                                                                    \
  X(Deoptimize, experimental_deoptimize)                                                                               \
  X(FakeUse, fake_use)                                                                                                 \
  X(IsConstant, is_constant)                                                                                           \
  X(LifetimeEnd, lifetime_end)                                                                                         \
  X(LifetimeStart, lifetime_start)                                                                                     \
  X(LocalEscape, localescape)                                                                                          \
  X(MaskedGather, masked_gather)                                                                                       \
  X(MaskedLoad, masked_load)                                                                                           \
  X(MaskedScatter, masked_scatter)                                                                                     \
  X(MaskedStore, masked_store)                                                                                         \
  X(Memcpy, memcpy)                                                                                                    \
  X(MemcpyInline, memcpy_inline)                                                                                       \
  X(Memmove, memmove)                                                                                                  \
  X(Memset, memset)                                                                                                    \
  X(MemsetInline, memset_inline)                                                                                       \
  X(NoAliasScope, experimental_noalias_scope_decl)                                                                     \
  X(ActiveLaneMask, get_active_lane_mask)                                                                              \
  X(ObjectSize, objectsize)                                                                                            \
  X(Prefetch, prefetch)                                                                                                \
  X(PtrMask, ptrmask)                                                                                                  \
  X(SideEffect, sideeffect)

typedef enum {
  FerruleIntrinsic_None,
  FerruleIntrinsic_Other,
#define FERRULE_ENUMERATOR(Name, Id) FerruleIntrinsic_##Name,
  FERRULE_INTRINSICS(FERRULE_ENUMERATOR)
} FerruleIntrinsic;

#define FERRULE_ATTRIBUTES(X)                                                                                          \
  X(Alignment)                                                                                                         \
  X(AllocSize)                                                                                                         \
  X(ByRef)                                                                                                             \
  X(ByVal)                                                                                                             \
  X(Convergent)                                                                                                        \
  X(Dereferenceable)                                                                                                   \
  X(DereferenceableOrNull)                                                                                             \
  X(ImmArg)                                                                                                            \
  X(InAlloca)                                                                                                          \
  X(Initializes)                                                                                                       \
  X(InReg)                                                                                                             \
  X(Memory)                                                                                                            \
  X(Naked)                                                                                                             \
  X(Nest)                                                                                                              \
  X(NoAlias)                                                                                                           \
  X(NoDuplicate)                                                                                                       \
  X(NoInline)                                                                                                          \
  X(NonNull)                                                                                                           \
  X(NoReturn)                                                                                                          \
  X(NoUndef)                                                                                                           \
  X(NoUnwind)                                                                                                          \
  X(NullPointerIsValid)                                                                                                \
  X(OptimizeNone)                                                                                                      \
  X(OptimizeForSize)                                                                                                   \
  X(Preallocated)                                                                                                      \
  X(PresplitCoroutine)                                                                                                 \
  X(Range)                                                                                                             \
  X(ReadNone)                                                                                                          \
  X(ReadOnly)                                                                                                          \
  X(Returned)                                                                                                          \
  X(ReturnsTwice)                                                                                                      \
  X(SanitizeAddress)                                                                                                   \
  X(SExt)                                                                                                              \
  X(Speculatable)                                                                                                      \
  X(StructRet)                                                                                                         \
  X(SwiftError)                                                                                                        \
  X(WillReturn)                                                                                                        \
  X(WriteOnly)

typedef enum {
#define FERRULE_ATTRIBUTE_ENUMERATOR(Name) FerruleAttribute_##Name,
  FERRULE_ATTRIBUTES(FERRULE_ATTRIBUTE_ENUMERATOR)
} FerruleAttribute;

#define FERRULE_METADATA(X)                                                                                            \
  X(Tbaa, tbaa) X(AliasScope, alias_scope) X(NoAlias, noalias) X(NonTemporal, nontemporal) X(NonNull, nonnull)

typedef enum {
#define FERRULE_METADATA_ENUMERATOR(Name, Id) FerruleMetadata_##Name,
  FERRULE_METADATA(FERRULE_METADATA_ENUMERATOR)
} FerruleMetadata;

FerruleIntrinsic ferrule_intrinsic(LLVMValueRef function);
unsigned ferrule_attribute_kind(FerruleAttribute);
unsigned ferrule_metadata_kind(FerruleMetadata);
bool ferrule_has_metadata(LLVMValueRef instruction, FerruleMetadata);
// Makes LLVM number the instructions of their block.
bool ferrule_comes_before(LLVMValueRef instruction, LLVMValueRef other);
bool ferrule_is_volatile(LLVMValueRef instruction);
bool ferrule_is_atomic(LLVMValueRef instruction);
bool ferrule_is_must_tail(LLVMValueRef call);
bool ferrule_has_side_effects(LLVMValueRef instruction);
bool ferrule_may_write(LLVMValueRef instruction);
bool ferrule_may_read(LLVMValueRef instruction);
bool ferrule_always_continues(LLVMValueRef instruction);
bool ferrule_is_speculatable(LLVMValueRef instruction);
bool ferrule_may_create_poison_without_flags(LLVMValueRef instruction);
bool ferrule_is_same_operation(LLVMValueRef instruction, LLVMValueRef other);
bool ferrule_is_lanewise_intrinsic(LLVMValueRef call);
// Null where the lanes are not known to be one value.
LLVMValueRef ferrule_splat_value(LLVMValueRef vector);
uint64_t ferrule_access_alignment(LLVMValueRef load_or_store);
uint64_t ferrule_argument_alignment(LLVMValueRef call, unsigned position);
bool ferrule_is_interposable(LLVMValueRef global);
bool ferrule_has_exact_definition(LLVMValueRef global);
bool ferrule_is_discardable(LLVMValueRef function);
// Zero for a function in no comdat.
size_t ferrule_comdat_members(LLVMValueRef function);
bool ferrule_has_prefix_or_prologue(LLVMValueRef function);
FerruleText ferrule_assembly_text(LLVMValueRef inline_assembly);
FerruleText ferrule_assembly_constraints(LLVMValueRef inline_assembly);
bool ferrule_is_swift_error(LLVMValueRef);
bool ferrule_is_ptx_kernel(LLVMValueRef function);
bool ferrule_is_for_opencl_driver(LLVMModuleRef);
bool ferrule_is_callable(LLVMValueRef function);
bool ferrule_has_fixed_size(LLVMTypeRef);
uint64_t ferrule_array_length(LLVMTypeRef);
LLVMValueRef ferrule_addressed_block(LLVMValueRef block_address);
bool ferrule_has_address_taken(LLVMValueRef block);
// Null where the block can hold no ordinary instruction.
LLVMValueRef ferrule_first_insertion_point(LLVMValueRef block);
// Zero where blocks have no numbers.
unsigned ferrule_block_number_limit(LLVMValueRef function);
// Null where the instruction is not equal to a value that exists already.
LLVMValueRef ferrule_simplify(LLVMValueRef instruction);
// Of an alloca, a variable or a byval argument. Zero where it is not fixed.
uint64_t ferrule_object_size(LLVMValueRef, LLVMModuleRef);
unsigned ferrule_index_width(LLVMModuleRef, unsigned space);
uint64_t ferrule_known_one_bits(LLVMValueRef integer, LLVMModuleRef);
LLVMValueRef ferrule_rebase_constant_gep(LLVMValueRef gep, LLVMValueRef base, bool keep_flags);

// edit.cpp: changes that LLVM's C API lacks.

LLVMValueRef ferrule_insert_space_cast(LLVMValueRef value, LLVMTypeRef, LLVMValueRef before, LLVMValueRef located_as);
LLVMValueRef ferrule_insert_copy(LLVMValueRef instruction, LLVMValueRef before);
void ferrule_set_type(LLVMValueRef instruction, LLVMTypeRef);
void ferrule_drop_poison_flags(LLVMValueRef instruction);
// Null where the intrinsic has no overload with that signature.
LLVMValueRef ferrule_declare_intrinsic(LLVMModuleRef, unsigned intrinsic, LLVMTypeRef signature);
void ferrule_set_callee(LLVMValueRef call, LLVMValueRef function);
// The old positions of the parameters that a new signature starts with.
typedef struct {
  const unsigned *positions;
  size_t count;
} FerruleKept;
// Inserts a call like this one that goes to `function`, with the kept arguments and then further ones. It takes over
// the name and all that is stated of the result only if that has the same type.
LLVMValueRef ferrule_insert_reshaped_call(LLVMValueRef call, LLVMValueRef function, FerruleKept,
                                          const LLVMValueRef *further, size_t count);
void ferrule_move_debug_uses(LLVMValueRef from, LLVMValueRef to);
// Makes the debug records that take the value for `to_width` bits extend it from `from_width`.
void ferrule_extend_debug_uses(LLVMValueRef, unsigned from_width, unsigned to_width);
// In each block that one of `copies` heads, debug records name that copy instead of `from`.
void ferrule_move_debug_uses_by_block(LLVMValueRef from, const LLVMValueRef *copies, size_t count);
// Unlike the C API, this goes ahead of the debug records at `before`.
void ferrule_move_ahead_of(LLVMValueRef instruction, LLVMValueRef before);
// Unlinks the instruction and drops its operands, without freeing it.
void ferrule_park_instruction(LLVMValueRef instruction);
// Ahead of its debug records too, as a phi must be.
void ferrule_position_at_start(LLVMBuilderRef, LLVMValueRef instruction);
// Gives the instruction line 0, if it has no location and its function has debug information.
void ferrule_ensure_location(LLVMValueRef instruction);
void ferrule_free_instruction(LLVMValueRef instruction);
void ferrule_copy_metadata(LLVMValueRef from, LLVMValueRef to, const unsigned *kinds, size_t count);
// Each returns the terminator of the block that it makes.
LLVMValueRef ferrule_split_predecessors(LLVMValueRef block, const LLVMValueRef *predecessors, size_t count);
LLVMValueRef ferrule_insert_conditional_block(LLVMValueRef condition, LLVMValueRef before);
// Fills in the terminators of the two blocks that it makes.
void ferrule_insert_if_else(LLVMValueRef condition, LLVMValueRef before, LLVMValueRef *if_true, LLVMValueRef *if_false);
// Only the phis of the first copy keep what comes from other blocks.
// The copies go after the last of the blocks. Alias scopes that are declared in them are copied too.
void ferrule_copy_blocks(const LLVMValueRef *blocks, size_t count, LLVMValueRef *copies);
void ferrule_rename_predecessor(LLVMValueRef block, LLVMValueRef from, LLVMValueRef to);
// Moves all of a jump's destination in front of the jump, and leaves only `unreachable` there.
void ferrule_move_successor_up(LLVMValueRef jump);
LLVMValueRef ferrule_copy_function(LLVMValueRef function);
// Moves the body, name, attributes, metadata and uses to a new function of that type. Arguments are not replaced.
LLVMValueRef ferrule_move_function(LLVMValueRef function, LLVMTypeRef, FerruleKept);
// Tells the debugger not to call the function, since it no longer has the signature of its source.
void ferrule_forbid_debugger_calls(LLVMValueRef function);
void ferrule_free_function(FerruleAnalyses *, LLVMValueRef function);

// inlining.cpp

// Whether the attributes, the body and the target allow it. The call is of a function with a body.
bool ferrule_can_inline(FerruleAnalyses *, LLVMValueRef call);
// Frees the call, unless LLVM declines after all.
void ferrule_inline(LLVMValueRef call);

// analyses.cpp

// Entry and exit times of a walk over the dominator tree.
typedef struct {
  uint32_t enter;
  uint32_t leave;
} FerruleDominatorSpan;

void ferrule_invalidate(FerruleAnalyses *, LLVMValueRef function, FerruleChange);
// Fills in the reachable blocks. There is an entry for each block, in layout order.
void ferrule_dominator_spans(FerruleAnalyses *, LLVMValueRef function, FerruleDominatorSpan *spans);

// How often each block runs for one run of the function, as LLVM guesses it. In layout order.
void ferrule_block_frequencies(FerruleAnalyses *, LLVMValueRef function, double *frequencies);

typedef struct {
  bool reads;
  bool writes;
} FerruleEffect;

typedef struct {
  const void *type;
  const void *scope;
  const void *disjoint_scope;
} FerruleAliasTags;

typedef struct {
  uint64_t zeros;
  uint64_t ones;
} FerruleKnownBits;

FerruleAliasTags ferrule_alias_tags(LLVMValueRef access);
// On any byte that can be reached from `pointer` under the alias tags of `access`.
FerruleEffect ferrule_effect_on(FerruleAnalyses *, LLVMValueRef instruction, LLVMValueRef pointer, LLVMValueRef access);
// Of the low 64 bits.
FerruleKnownBits ferrule_known_bits_at(FerruleAnalyses *, LLVMValueRef value, LLVMValueRef context);

// facts.cpp: what the IR states of a value, constant folding, and writing down what has been proved.

typedef enum { FerruleRangeKind_Unstated, FerruleRangeKind_Empty, FerruleRangeKind_Values } FerruleRangeKind;

// Of integers of at most 64 bits. It may wrap.
typedef struct {
  FerruleRangeKind kind;
  uint64_t first;
  uint64_t last;
} FerruleRange;

typedef struct {
  // Null where the bundle speaks of no value.
  LLVMValueRef value;
  unsigned attribute_kind;
  uint64_t argument;
} FerruleBundleFact;

FerruleRange ferrule_range_attribute(LLVMValueRef function, unsigned slot);
// The attribute of the call, or else of the function that it calls.
FerruleRange ferrule_call_range(LLVMValueRef call);
FerruleRange ferrule_range_metadata(LLVMValueRef instruction);
FerruleRange ferrule_vscale_range(LLVMValueRef function, unsigned width);
// By `nonnull` or by `dereferenceable`.
bool ferrule_is_non_null_argument(LLVMValueRef argument);
bool ferrule_is_non_null_result(LLVMValueRef call);
bool ferrule_null_is_an_address(LLVMValueRef function, unsigned space);
uint64_t ferrule_pointer_alignment(LLVMValueRef pointer, LLVMModuleRef);
FerruleBundleFact ferrule_bundle_fact(LLVMValueRef assume, unsigned bundle);
unsigned ferrule_bundle_count(LLVMValueRef call);
FerruleKnownBits ferrule_constant_address_bits(LLVMValueRef constant, LLVMModuleRef, bool *is_non_null);
// The offset that constant indices add, and each operand's scale. Returns false for scalable types.
bool ferrule_gep_scales(LLVMValueRef gep, LLVMModuleRef, uint64_t *fixed, uint64_t *scales);
// The elements of an array or a vector of plain numbers, in the host's byte order. Empty for any other constant.
FerruleText ferrule_raw_elements(LLVMValueRef constant);
// The lower or the upper 64 bits of an integer constant of at most 128.
uint64_t ferrule_constant_word(LLVMValueRef constant, bool is_upper);
bool ferrule_is_defined_in_itself(LLVMValueRef);
bool ferrule_has_poison_flags(LLVMValueRef instruction);
bool ferrule_is_thread_dependent(LLVMValueRef constant);
bool ferrule_is_trivially_dead(LLVMValueRef instruction);
bool ferrule_has_definitive_initializer(LLVMValueRef global);
bool ferrule_can_fold_call(LLVMValueRef call);
// Each gives null where there is no answer. All the operands of the first are constants or metadata.
LLVMValueRef ferrule_fold(FerruleAnalyses *, LLVMValueRef instruction, const LLVMValueRef *operands);
LLVMValueRef ferrule_simplify_with(LLVMValueRef instruction, const LLVMValueRef *operands);
LLVMValueRef ferrule_fold_load(LLVMValueRef constant, LLVMTypeRef, uint64_t offset, LLVMModuleRef);
LLVMValueRef ferrule_case_value(LLVMValueRef switch_, unsigned index);

// The bits are those of the instruction's optional data.
void ferrule_add_flags(LLVMValueRef instruction, unsigned bits);
// Inserts a cast, binary operator or unsigned icmp, with the instruction's operands, flags, metadata and name.
LLVMValueRef ferrule_insert_twin(LLVMValueRef instruction, FerruleOpcode);
void ferrule_set_range_attribute(LLVMValueRef function, unsigned slot, unsigned width, uint64_t first, uint64_t last);
// These two read and widen the `memory` attribute that a function or a call has itself.
FerruleEffect ferrule_effect_on_arguments(LLVMValueRef function_or_call);
void ferrule_allow_effect_on_other_memory(LLVMValueRef function_or_call, FerruleEffect);
// These two leave the phis as they are. The first leads the default to a new block of only `unreachable`.
void ferrule_remove_default(LLVMValueRef switch_);
// `keep` has a flag for each case.
void ferrule_retain_cases(LLVMValueRef switch_, const bool *keep);
// These free instructions and blocks.
void ferrule_fold_terminator(LLVMValueRef block);
void ferrule_make_unreachable(LLVMValueRef block);
void ferrule_empty_function(LLVMValueRef);
// Puts an instruction ahead of the phis, so that LLVM does not see them when it removes an edge to the block.
void ferrule_hide_phis(LLVMValueRef block);
// Takes those instructions out again, and from each phi the operands whose edges have gone.
void ferrule_match_phis(LLVMValueRef function);
// Puts a return of poison in the place of the block's terminator, which has no successor.
void ferrule_make_return(LLVMValueRef block);
void ferrule_delete_unreachable_blocks(LLVMValueRef function);
// Tells the debugger that the variable always has its initial value.
void ferrule_free_constant_global(LLVMValueRef global);

// loops.cpp: loops, scalar evolution and unrolling. A loop is named by its header.

typedef struct FerruleEvolution FerruleEvolution;
typedef struct FerruleScev FerruleScev;

typedef enum { FerruleScevKind_Other, FerruleScevKind_Constant, FerruleScevKind_Affine } FerruleScevKind;

typedef struct {
  FerruleScevKind kind;
  const FerruleScev *step;
  LLVMValueRef header;
} FerruleScevView;

typedef struct {
  bool is_computable;
  // Zero where unknown.
  unsigned exact;
} FerruleTripCount;

typedef enum { FerruleUnrolling_Open, FerruleUnrolling_Asked, FerruleUnrolling_Forbidden } FerruleUnrolling;

// Fills in the header of the innermost loop of each block that is in one. There is an entry for each, in layout order.
void ferrule_loop_headers(FerruleAnalyses *, LLVMValueRef function, LLVMValueRef *headers);
unsigned ferrule_loop_depth(FerruleAnalyses *, LLVMValueRef block);
FerruleEvolution *ferrule_evolution(FerruleAnalyses *, LLVMValueRef function);
const FerruleScev *ferrule_scev(FerruleEvolution *, LLVMValueRef);
FerruleScevView ferrule_scev_view(const FerruleScev *);
FerruleTripCount ferrule_trip_count(FerruleAnalyses *, LLVMValueRef header);
FerruleUnrolling ferrule_unrolling(FerruleAnalyses *, LLVMValueRef block);
bool ferrule_has_loop_flag(FerruleAnalyses *, LLVMValueRef block, FerruleText name);
// Gives each value that is used outside the block's innermost loop a phi in the blocks that the loop leaves to.
void ferrule_close_loop(FerruleAnalyses *, LLVMValueRef block);
void ferrule_set_loop_flag(LLVMValueRef latch_terminator, FerruleText name);
// Frees instructions and blocks.
void ferrule_unroll(FerruleAnalyses *, LLVMValueRef header, unsigned factor);

// target.cpp

typedef struct FerruleTarget FerruleTarget;

typedef enum {
  FerruleArch_Other,
  FerruleArch_Amdgpu,
  FerruleArch_Hexagon,
  FerruleArch_Nvptx,
  FerruleArch_Spirv
} FerruleArch;

FerruleArch ferrule_arch(LLVMModuleRef);
const FerruleTarget *ferrule_target(FerruleAnalyses *, LLVMValueRef function);
bool ferrule_is_legal_type(const FerruleTarget *, LLVMTypeRef);
unsigned ferrule_register_count(const FerruleTarget *, bool is_vector);
unsigned ferrule_flat_space(const FerruleTarget *);
unsigned ferrule_assumed_space(const FerruleTarget *, LLVMValueRef);
unsigned ferrule_predicated_space(const FerruleTarget *, LLVMValueRef condition, LLVMValueRef *pointer);
bool ferrule_is_noop_space_cast(const FerruleTarget *, unsigned from, unsigned to);
bool ferrule_has_volatile_variant(const FerruleTarget *, LLVMValueRef access, unsigned space);
// One bit an operand.
uint64_t ferrule_flat_operands(const FerruleTarget *, LLVMValueRef call);
LLVMValueRef ferrule_rewrite_intrinsic(const FerruleTarget *, LLVMValueRef call, LLVMValueRef flat,
                                       LLVMValueRef narrow);

// lowering.cpp: questions to the code generator.

typedef struct FerruleLowering FerruleLowering;

typedef struct {
  // Equal for types that are held alike once small integers are promoted.
  uint64_t promoted;
  uint64_t bits;
  bool is_integer;
  bool is_legal;
  bool has_many_condition_registers;
} FerruleMachineType;

const FerruleLowering *ferrule_lowering(const FerruleTargetMachine *, LLVMValueRef function);
FerruleMachineType ferrule_machine_type(const FerruleLowering *, LLVMModuleRef, LLVMTypeRef);
bool ferrule_is_free_space_cast(const FerruleLowering *, unsigned from, unsigned to);
bool ferrule_is_free_truncation(const FerruleLowering *, LLVMTypeRef from, LLVMTypeRef to);
bool ferrule_uses_soft_float(const FerruleLowering *);
bool ferrule_fuses_mask_and_test(const FerruleLowering *, LLVMValueRef mask);
bool ferrule_extracts_bit_fields(const FerruleLowering *);

#ifdef __cplusplus
}
#endif

#endif
