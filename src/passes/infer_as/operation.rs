//! What an instruction does through a pointer, in the terms that the [table](super::table) lists.

use super::faults::Fault;
use crate::ir::{Access, Atomic, AtomicKind, Call, Inst, Intrinsic, Opcode, Store, Value, View};

/// How many casts, freezes and phis are looked through between a vector's access and the choice of a lane.
const MOST_STEPS: u32 = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operation {
    Load,
    Store,
    /// A plain access of a vector, of which a lane is chosen at run time. It is told apart only where that matters.
    IndexedLoad,
    IndexedStore,
    /// A plain store of less than a word, aligned enough to be merged with the next. It too is told apart only there.
    MergeableStore,
    AtomicLoad,
    /// An atomic or volatile load that is marked `!invariant.load`.
    OrderedInvariantLoad,
    AtomicStore,
    /// `atomicrmw xchg` of a word, which is 32 or 64 bits. Every processor has an instruction for it.
    Exchange,
    /// `atomicrmw usub_sat`.
    ClampedSubtraction,
    /// Any other `atomicrmw` of one byte.
    ByteUpdate,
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
    /// `cooperative.atomic.load` and `cooperative.atomic.store`.
    CooperativeLoad,
    CooperativeStore,
}

impl Operation {
    /// `None` for whatever is not known here, which later versions of LLVM will bring.
    pub fn of(inst: Inst<'_>) -> Option<Self> {
        Some(match inst.view() {
            View::Load(_) if (inst.is_atomic() || inst.is_volatile()) && inst.has_mark("invariant.load") => {
                Self::OrderedInvariantLoad
            }
            View::Load(_) if inst.is_atomic() => Self::AtomicLoad,
            View::Load(_) if Fault::IndexedLane.is_present() && is_indexed_later(*inst, MOST_STEPS) => {
                Self::IndexedLoad
            }
            View::Load(_) => Self::Load,
            View::Store(_) if inst.is_atomic() => Self::AtomicStore,
            View::Store(store) if Fault::IndexedLane.is_present() && was_indexed(store.stored(), MOST_STEPS) => {
                Self::IndexedStore
            }
            View::Store(store) if Fault::MergedStores.is_present() && may_start_a_merge(store) => Self::MergeableStore,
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
            AtomicKind::OtherUpdate if atomic.ty().int_width() == Some(8) => Self::ByteUpdate,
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
            ["amdgcn", "cooperative", "atomic", "load", ..] => Self::CooperativeLoad,
            ["amdgcn", "cooperative", "atomic", "store", ..] => Self::CooperativeStore,
            _ => return None,
        })
    }
}

/// NVPTX has no misaligned store, so the first of two that are merged must be aligned for both.
fn may_start_a_merge(store: Store<'_>) -> bool {
    let size = store.module().store_size(store.stored().ty());
    size.is_some_and(|size| size < 4 && Access::from(store).alignment() > size)
}

fn chooses_lane_at_run_time(inst: Inst<'_>) -> bool {
    inst.lane_index().is_some_and(|index| !index.is_constant())
}

/// Whether the code generator may see through it to the vector.
fn passes_vector_on(inst: Inst<'_>) -> bool {
    match inst.opcode() {
        Opcode::BitCast => true,
        // One with several operands stays, and hides the vector from the selection of its block.
        Opcode::Freeze | Opcode::PHI => inst.ty().is_vector() && inst.operand_count() == 1,
        _ => false,
    }
}

fn is_indexed_later(value: Value<'_>, steps: u32) -> bool {
    value.users().filter_map(Value::as_inst).any(|user| {
        (value.ty().is_vector() && chooses_lane_at_run_time(user))
            || (steps > 0 && passes_vector_on(user) && is_indexed_later(*user, steps - 1))
    })
}

fn was_indexed(value: Value<'_>, steps: u32) -> bool {
    value.as_inst().is_some_and(|inst| {
        (inst.ty().is_vector() && chooses_lane_at_run_time(inst))
            || (steps > 0 && passes_vector_on(inst) && inst.operands().any(|source| was_indexed(source, steps - 1)))
    })
}
