//! The faults that only some versions of LLVM's back ends have. `docs/back-ends.md` describes them.

use crate::ir::LLVM_MAJOR;

#[derive(Clone, Copy)]
pub enum Fault {
    /// AMDGPU moves a kernel's alloca to LDS while flat pointers to it are cast back to the stack.
    StackMovesUnderCast,
    /// AMDGPU cannot cast a vector of pointers to or from LDS or the stack.
    VectorCast,
    /// AMDGPU does not expand a move from constant to global memory.
    MoveFromConstant,
    /// AMDGPU casts the source of a move to flat, too late for the function to be given a window's base.
    MoveCastsSource,
    /// AMDGPU's atomic optimiser crashes on a uniform update of one byte.
    UniformByteUpdate,
    /// NVPTX forgets the space of a vector access that it turns into the access of one lane.
    IndexedLane,
    /// NVPTX may forget the space of short stores that it merges.
    MergedStores,
    /// AMDGPU does not expand a short move of some odd lengths.
    OddMove,
    /// AMDGPU makes an invalid cast when it puts an array of pointers in registers, if one is accessed as floats.
    PointerAsFloats,
}

impl Fault {
    /// A fault of the newest version is taken to last until the matrix shows that it has gone.
    pub const fn is_present(self) -> bool {
        match self {
            Self::StackMovesUnderCast | Self::VectorCast => LLVM_MAJOR <= 19,
            Self::MoveFromConstant | Self::MoveCastsSource | Self::MergedStores => LLVM_MAJOR <= 19,
            Self::UniformByteUpdate | Self::IndexedLane => LLVM_MAJOR <= 20,
            Self::OddMove | Self::PointerAsFloats => LLVM_MAJOR >= 23,
        }
    }
}
