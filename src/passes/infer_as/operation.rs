//! What an instruction does through a pointer, in the terms that the [table](super::table) lists.

use crate::ir::{Atomic, AtomicKind, Call, Inst, Intrinsic, View};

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
    /// `flat.atomic.fmin.num` and the other intrinsics of that family.
    FloatUpdate,
}

impl Operation {
    /// `None` for whatever is not known here, which later versions of LLVM will bring.
    pub fn of(inst: Inst<'_>) -> Option<Self> {
        Some(match inst.view() {
            View::Load(_) if (inst.is_atomic() || inst.is_volatile()) && inst.has_mark("invariant.load") => {
                Self::OrderedInvariantLoad
            }
            View::Load(_) if inst.is_atomic() => Self::AtomicLoad,
            View::Load(_) => Self::Load,
            View::Store(_) if inst.is_atomic() => Self::AtomicStore,
            View::Store(_) => Self::Store,
            View::Atomic(atomic) => Self::of_atomic(atomic),
            View::Call(call) => Self::of_call(call)?,
            _ => return None,
        })
    }

    fn of_atomic(atomic: Atomic<'_>) -> Self {
        let is_on_word = || matches!(atomic.module().store_size(atomic.value().ty()), Some(4 | 8));
        match atomic.atomic_kind() {
            AtomicKind::CompareExchange if is_on_word() => Self::CompareExchange,
            AtomicKind::CompareExchange => Self::OddCompareExchange,
            AtomicKind::Exchange if is_on_word() => Self::Exchange,
            AtomicKind::ClampedSubtraction => Self::ClampedSubtraction,
            AtomicKind::Exchange | AtomicKind::OtherUpdate => Self::AtomicUpdate,
        }
    }

    fn of_call(call: Call<'_>) -> Option<Self> {
        Some(match call.intrinsic() {
            Intrinsic::MaskedLoad | Intrinsic::MaskedGather => Self::MaskedLoad,
            Intrinsic::MaskedStore | Intrinsic::MaskedScatter => Self::MaskedStore,
            Intrinsic::Prefetch => Self::Prefetch,
            Intrinsic::Memset | Intrinsic::MemsetInline => Self::Fill,
            Intrinsic::Memcpy | Intrinsic::MemcpyInline => Self::Copy,
            Intrinsic::Memmove => Self::Move,
            Intrinsic::Other => Self::of_target_intrinsic(&call.callee()?.name())?,
            _ => return None,
        })
    }

    fn of_target_intrinsic(name: &str) -> Option<Self> {
        let words: smallvec::SmallVec<[&str; 12]> = name.strip_prefix("llvm.")?.split('.').collect();
        Some(match words[..] {
            ["nvvm", "wmma", _, "load", ..] => Self::FragmentLoad,
            ["nvvm", "wmma", _, "store", ..] => Self::FragmentStore,
            ["nvvm", "ldmatrix", ..] => Self::MatrixLoad,
            ["nvvm", "stmatrix", ..] => Self::MatrixStore,
            ["nvvm", "isspacep", ..] | ["amdgcn", "is", "shared" | "private"] => Self::SpaceTest,
            ["nvvm", "prefetch", "tensormap", ..] => Self::PrefetchTensorMap,
            ["amdgcn", "make", "buffer", "rsrc", ..] => Self::MakeBuffer,
            ["amdgcn", "load", "to", "lds", ..] => Self::LoadToLds,
            ["amdgcn", "flat", "atomic", "fmin" | "fmax" | "fadd", ..] => Self::FloatUpdate,
            _ => return None,
        })
    }
}
