//! How LLVM 19 to 23 differ in the IR that they take. No other Rust file tests the version; `shim.cpp` has the
//! differences in their APIs.

use llvm_sys::prelude::*;

/// The major version of the LLVM that this was built for, whose IR it makes.
pub const LLVM_VERSION: &str = env!("FERRULE_LLVM_MAJOR");

/// The attribute of a pointer that a function keeps no copy of. With the number zero, the newer is `captures(none)`.
pub const NOT_CAPTURED: &str = if cfg!(llvm_since_21) { "captures" } else { "nocapture" };

pub const LIFETIME_MARKERS_TAKE_A_SIZE: bool = !cfg!(llvm_since_22);

/// What NVPTX's code generator honours. It silently drops any other order or scope.
pub mod nvptx {
    /// Without this, it cannot select a fence, or a load or store that is more than relaxed.
    pub const HAS_FENCES: bool = cfg!(llvm_since_20);
    pub const KEEPS_ORDER_OF_EXCHANGE: bool = cfg!(llvm_since_21);
    /// Without this, an exchange is atomic within the device.
    pub const KEEPS_SCOPE_OF_EXCHANGE: bool = cfg!(llvm_since_22);
    /// Without this, an update is relaxed, and atomic within the device.
    pub const KEEPS_ORDER_AND_SCOPE_OF_UPDATE: bool = cfg!(llvm_since_23);
    /// Without this, it cannot select `llvm.stacksave` or `llvm.stackrestore`.
    pub const SAVES_STACK: bool = cfg!(llvm_since_20);
    /// Without this, it crashes on a parameter or result that is an integer of more than 64 bits, but for 128.
    pub const PASSES_WIDE_INTEGERS: bool = cfg!(llvm_since_22);
    /// Without this, it reads a kernel's launch bounds only from `!nvvm.annotations`.
    pub const READS_BOUNDS_FROM_ATTRIBUTES: bool = cfg!(llvm_since_21);
}

/// How clang passes OpenCL C's types on AMDGPU, and so what a library that it compiled expects.
pub mod amdgpu {
    /// Without this, a mangled name spells out the generic space, and an event is a private pointer.
    pub const DEFAULT_SPACE_IS_GENERIC: bool = cfg!(llvm_since_21);
    /// Without this, the queries of a kernel get a range by its private address.
    pub const QUERIED_RANGE_IS_GENERIC: bool = cfg!(llvm_since_21) && !cfg!(llvm_since_23);
}

/// The first part of a triple, by the name that every version knows. 23 also has `amdgpu`, with or without a model.
pub fn architecture(triple: &str) -> &str {
    let name = triple.split('-').next().unwrap_or_default();
    if cfg!(llvm_since_23) && name.starts_with("amdgpu") { "amdgcn" } else { name }
}

// llvm-sys has the enums of 22, and a Rust enum must never hold another value. 23 adds two branches and a byte type,
// and 19 still has a type for MMX, so these give numbers.
unsafe extern "C" {
    #[link_name = "LLVMGetInstructionOpcode"]
    pub fn opcode_number(instruction: LLVMValueRef) -> u32;
    #[link_name = "LLVMGetTypeKind"]
    pub fn type_kind_number(ty: LLVMTypeRef) -> u32;
}
