//! Input past one of these is refused. `docs/spirv.md` lists them.

/// The size of the largest module that is read.
pub const MAX_BYTES: usize = 1 << 28;
pub(crate) const ID_BOUND: u32 = 1 << 24;
pub(crate) const ARRAY_LENGTH: u64 = 1 << 32;
pub(crate) const TYPE_BYTES: u64 = 1 << 48;
pub(crate) const LANES: u32 = 256;
pub(crate) const INTEGER_BITS: u32 = 4096;
/// Of types, of constants, and of debug information. LLVM recurses on each.
pub(crate) const NESTING: u32 = 255;
/// Constants share their parts, so a short module can hold one that is far too long to print.
pub(crate) const CONSTANT_PARTS: u64 = 1 << 26;
/// Of an `OpCopyLogical` between two layouts, which takes two instructions for each.
pub(crate) const REPACKED_PARTS: u64 = 4096;
/// Counts only the decorations that have a meaning here.
pub(crate) const DECORATIONS_PER_ID: usize = 64;
/// Of `llvm.used`, `llvm.global_ctors` and their like.
pub(crate) const LIST_ENTRIES: u64 = 1 << 20;
/// Instructions of debug information outside the code. The verifier gets a stack in proportion to them.
pub(crate) const DESCRIPTIONS: usize = 1 << 21;
