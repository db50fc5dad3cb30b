//! What an instruction does through a pointer, in the terms that the [table](super::table) lists.

use crate::ir::{Inst, Intrinsic, Opcode, Update};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operation {
    Load,
    Store,
    AtomicLoad,
    /// An atomic or volatile load that is marked `!invariant.load`.
    OrderedInvariantLoad,
    AtomicStore,
    /// `atomicrmw xchg` of a word, which is 32 or 64 bits. Every processor has an instruction for it.
    Exchange,
    /// `atomicrmw usub_sat`.
    ClampedSubtraction,
    /// Any other `atomicrmw`.
    AtomicUpdate,
    /// `cmpxchg` of a word.
    CompareExchange,
    OddCompareExchange,
    /// Gathers too.
    MaskedLoad,
    /// Scatters too.
    MaskedStore,
    Prefetch,
    Fill,
    Copy,
    /// A copy whose two sides may overlap.
    Move,
    /// `wmma.load` and `wmma.store`.
    FragmentLoad,
    FragmentStore,
    /// `ldmatrix` and `stmatrix`.
    MatrixLoad,
    MatrixStore,
    SpaceTest,
    PrefetchTensorMap,
    MakeBuffer,
    LoadToLds,
    /// `flat.atomic.fmin.num` and its twin for the maximum.
    FloatExtreme,
}

/// The operands of a copy or a move.
pub const DESTINATION: usize = 0;
pub const SOURCE: usize = 1;
pub const LENGTH: usize = 2;

fn is_on_word(atomic: Inst<'_>) -> bool {
    matches!(atomic.module().store_size(atomic.operand(1).ty()), Some(4 | 8))
}

impl Operation {
    /// `None` for whatever is not known here, which later versions of LLVM will bring.
    pub fn of(inst: Inst<'_>) -> Option<Self> {
        Some(match inst.opcode() {
            Opcode::Load if (inst.is_atomic() || inst.is_volatile()) && inst.has_mark("invariant.load") => {
                Self::OrderedInvariantLoad
            }
            Opcode::Load if inst.is_atomic() => Self::AtomicLoad,
            Opcode::Load => Self::Load,
            Opcode::Store if inst.is_atomic() => Self::AtomicStore,
            Opcode::Store => Self::Store,
            Opcode::AtomicRMW => match inst.update() {
                Update::LLVMAtomicRMWBinOpXchg if is_on_word(inst) => Self::Exchange,
                Update::LLVMAtomicRMWBinOpUSubSat => Self::ClampedSubtraction,
                _ => Self::AtomicUpdate,
            },
            Opcode::AtomicCmpXchg if is_on_word(inst) => Self::CompareExchange,
            Opcode::AtomicCmpXchg => Self::OddCompareExchange,
            _ => match inst.intrinsic() {
                Intrinsic::MaskedLoad | Intrinsic::MaskedGather => Self::MaskedLoad,
                Intrinsic::MaskedStore | Intrinsic::MaskedScatter => Self::MaskedStore,
                Intrinsic::Prefetch => Self::Prefetch,
                Intrinsic::Memset | Intrinsic::MemsetInline => Self::Fill,
                Intrinsic::Memcpy | Intrinsic::MemcpyInline => Self::Copy,
                Intrinsic::Memmove => Self::Move,
                Intrinsic::Other => Self::of_target_intrinsic(&inst.as_call()?.callee()?.name())?,
                _ => return None,
            },
        })
    }

    fn of_target_intrinsic(name: &str) -> Option<Self> {
        let words: smallvec::SmallVec<[&str; 12]> = name.split('.').skip(1).collect();
        Some(match words[..] {
            ["nvvm", "wmma", _, "load", ..] => Self::FragmentLoad,
            ["nvvm", "wmma", _, "store", ..] => Self::FragmentStore,
            ["nvvm", "ldmatrix", ..] => Self::MatrixLoad,
            ["nvvm", "stmatrix", ..] => Self::MatrixStore,
            ["nvvm", "isspacep", ..] | ["amdgcn", "is", "shared" | "private"] => Self::SpaceTest,
            ["nvvm", "prefetch", "tensormap", ..] => Self::PrefetchTensorMap,
            ["amdgcn", "make", "buffer", "rsrc", ..] => Self::MakeBuffer,
            ["amdgcn", "load", "to", "lds", ..] => Self::LoadToLds,
            ["amdgcn", "flat", "atomic", "fmin" | "fmax", "num", ..] => Self::FloatExtreme,
            _ => return None,
        })
    }

    pub fn has_two_pointers(self) -> bool {
        matches!(self, Self::Copy | Self::Move)
    }
}
