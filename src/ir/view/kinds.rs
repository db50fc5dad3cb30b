//! One `match` over all the views.

// A variant holds its view even where passes only tell it from the others.
#![allow(dead_code)]

use super::control::{Branch, IndirectBranch, Phi, Return, Switch};
use super::data::{
    Binary, Cast, Compare, ExtractLane, ExtractValue, FloatCompare, Freeze, Gep, InsertLane, InsertValue, Select,
    Shuffle,
};
use super::intrinsics::{Assumption, LaneMask, PointerMask, UnaryIntrinsic};
use super::memory::{Atomic, Fill, Load, MaskedAccess, Store, Transfer};
use crate::ir::handles::{Call, Inst, Use};
use crate::ir::layout::Opcode;
use crate::sys::FerruleIntrinsic as Intrinsic;

#[derive(Clone, Copy)]
pub enum View<'ir> {
    Return(Return<'ir>),
    Branch(Branch<'ir>),
    Switch(Switch<'ir>),
    IndirectBranch(IndirectBranch<'ir>),
    Phi(Phi<'ir>),

    Alloca,
    Load(Load<'ir>),
    Store(Store<'ir>),
    Atomic(Atomic<'ir>),

    Binary(Binary<'ir>),
    Cast(Cast<'ir>),
    Gep(Gep<'ir>),
    Compare(Compare<'ir>),
    FloatCompare(FloatCompare<'ir>),
    Select(Select<'ir>),
    Freeze(Freeze<'ir>),
    ExtractValue(ExtractValue<'ir>),
    InsertValue(InsertValue<'ir>),
    ExtractLane(ExtractLane<'ir>),
    InsertLane(InsertLane<'ir>),
    Shuffle(Shuffle<'ir>),

    /// A `call`, `invoke` or `callbr`. [`Call::intrinsic_view`] tells intrinsics apart.
    Call(Call<'ir>),
    /// A `br` with no condition, and whatever else no pass looks into.
    Other,
}

#[derive(Clone, Copy)]
pub enum IntrinsicView<'ir> {
    /// The call is of no intrinsic.
    None,
    MaskedAccess(MaskedAccess<'ir>),
    Transfer(Transfer<'ir>),
    Fill(Fill<'ir>),
    Assumption(Assumption<'ir>),
    PointerMask(PointerMask<'ir>),
    LaneMask(LaneMask<'ir>),
    Unary(UnaryIntrinsic<'ir>),
    /// [`Inst::as_binary_intrinsic`] has its operands.
    Binary,
    /// One that has no view.
    Other(Intrinsic),
}

impl<'ir> Inst<'ir> {
    #[inline(always)]
    pub fn view(self) -> View<'ir> {
        match self.opcode() {
            Opcode::Ret => View::Return(Return(self)),
            Opcode::Br => self.as_branch().map_or(View::Other, View::Branch),
            Opcode::Switch => View::Switch(Switch(self)),
            Opcode::IndirectBr => View::IndirectBranch(IndirectBranch(self)),
            Opcode::PHI => View::Phi(Phi(self)),
            Opcode::Alloca => View::Alloca,
            Opcode::Load => View::Load(Load(self)),
            Opcode::Store => View::Store(Store(self)),
            Opcode::AtomicRMW | Opcode::AtomicCmpXchg => View::Atomic(Atomic(self)),
            Opcode::GetElementPtr => View::Gep(Gep(*self)),
            Opcode::ICmp => View::Compare(Compare(self)),
            Opcode::FCmp => View::FloatCompare(FloatCompare(self)),
            Opcode::Select => View::Select(Select(self)),
            Opcode::Freeze => View::Freeze(Freeze(self)),
            Opcode::ExtractValue => View::ExtractValue(ExtractValue(self)),
            Opcode::InsertValue => View::InsertValue(InsertValue(self)),
            Opcode::ExtractElement => View::ExtractLane(ExtractLane(self)),
            Opcode::InsertElement => View::InsertLane(InsertLane(self)),
            Opcode::ShuffleVector => View::Shuffle(Shuffle(self)),
            Opcode::Call | Opcode::Invoke | Opcode::CallBr => View::Call(Call(self)),
            opcode if opcode.is_binary() => View::Binary(Binary(*self)),
            opcode if opcode.is_cast() => View::Cast(Cast(*self)),
            _ => View::Other,
        }
    }

    /// The pointers that the result is based on, for a GEP, a cast, a phi, a select, an operation on lanes or an
    /// `llvm.ptrmask`.
    #[inline]
    pub fn base_uses(self) -> impl Iterator<Item = Use<'ir>> + use<'ir> {
        let positions = match self.opcode() {
            Opcode::PHI => 0..self.operand_count(),
            Opcode::Select => 1..3,
            Opcode::InsertElement | Opcode::ShuffleVector => 0..2,
            Opcode::GetElementPtr | Opcode::BitCast | Opcode::AddrSpaceCast | Opcode::ExtractElement | Opcode::Call => {
                0..1
            }
            _ => panic!("its result is based on no operand"),
        };
        positions.map(move |position| self.use_at(position))
    }
}

impl<'ir> Call<'ir> {
    #[inline(always)]
    pub fn intrinsic_view(self) -> IntrinsicView<'ir> {
        use Intrinsic::*;
        match self.intrinsic() {
            None => IntrinsicView::None,
            MaskedLoad | MaskedStore | MaskedGather | MaskedScatter => IntrinsicView::MaskedAccess(MaskedAccess(self)),
            Memcpy | MemcpyInline | Memmove => IntrinsicView::Transfer(Transfer(self)),
            Memset | MemsetInline => IntrinsicView::Fill(Fill(self)),
            Assume => IntrinsicView::Assumption(Assumption(self)),
            PtrMask => IntrinsicView::PointerMask(PointerMask(self)),
            ActiveLaneMask => IntrinsicView::LaneMask(LaneMask(self)),
            Abs | Ctlz | Cttz | Ctpop => IntrinsicView::Unary(UnaryIntrinsic(self)),
            intrinsic if intrinsic.is_binary() => IntrinsicView::Binary,
            intrinsic => IntrinsicView::Other(intrinsic),
        }
    }
}
