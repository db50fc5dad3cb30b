/* Translates SPIR-V kernels to LLVM IR. docs/spirv-runtimes.md is the manual.
 *
 * Any number of threads may call these functions at once, each with its own LLVMContext.
 *
 * spirv, size  The module, in either byte order and at any alignment.
 * options      Words of ferrule-spirv's command line, such as "--target=amdgcn-amd-amdhsa", and then NULL. NULL is no
 *              options. Those that name the input or the output, or that ask for something else, are errors.
 * message      Gets the error on failure. On success it gets the warnings, one to a line, or NULL if there are none.
 *              Release it with free(). May be NULL.
 */
#ifndef FERRULE_SPIRV_H
#define FERRULE_SPIRV_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* LLVMContextRef and LLVMModuleRef point to these. */
struct LLVMOpaqueContext;
struct LLVMOpaqueModule;

/* Returns bitcode of *bitcode_size bytes, to be released with free(), or NULL and a size of 0 on failure. */
void *ferrule_spirv_to_bitcode(const void *spirv, size_t size, const char *const *options, size_t *bitcode_size,
                               char **message);

/* Returns a verified module in the context, to be released with LLVMDisposeModule(), or NULL on failure. The context
 * must come from the shared LLVM library that this library uses. */
struct LLVMOpaqueModule *ferrule_spirv_to_module(const void *spirv, size_t size, const char *const *options,
                                                 struct LLVMOpaqueContext *context, char **message);

/* The major version of that LLVM, such as 22. */
unsigned ferrule_spirv_llvm_version(void);

#ifdef __cplusplus
}
#endif

#endif
