//! The operands that gain from naming a specific space.

use super::operation::Operation;
use super::rules::Rules;
use super::twins::{Effect, Twins};
use crate::ir::{Arch, Call, Direction, Inst, Intrinsic, IntrinsicView, Opcode, Use, View};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Read,
    Write,
    /// An intrinsic that asks about the pointer, and accesses nothing.
    Query,
    /// The left operand of a comparison; the right one goes with it.
    Compare,
    /// A cast out of the flat space.
    Cast,
    /// An intrinsic of the target, which decides for itself.
    Offer,
}

impl Purpose {
    pub fn is_access(self) -> bool {
        matches!(self, Self::Read | Self::Write)
    }
}

#[derive(Clone, Copy)]
pub struct Site<'ir> {
    pub operand: Use<'ir>,
    pub purpose: Purpose,
}

impl<'ir> Site<'ir> {
    #[inline]
    pub fn inst(self) -> Inst<'ir> {
        self.operand.inst()
    }
}

/// Appends the instruction's sites that are flat. A copy's destination comes just before its source.
#[inline(always)]
pub fn collect<'ir>(inst: Inst<'ir>, rules: &Rules<'ir>, sites: &mut Vec<Site<'ir>>) {
    visit(
        inst,
        rules,
        #[inline(always)]
        |operand, purpose| {
            if rules.is_flat(operand.value()) {
                sites.push(Site { operand, purpose });
            }
        },
    );
}

/// Visits the instruction's sites, whatever their type.
#[inline(always)]
pub fn visit<'ir>(inst: Inst<'ir>, rules: &Rules<'ir>, mut found: impl FnMut(Use<'ir>, Purpose)) {
    match inst.view() {
        View::Load(load) => found(load.address_use(), Purpose::Read),
        View::Store(store) => found(store.address_use(), Purpose::Write),
        View::Atomic(atomic) => found(atomic.address_use(), Purpose::Write),
        View::Compare(compare) => found(compare.left_use(), Purpose::Compare),
        View::Cast(cast) if inst.opcode() == Opcode::AddrSpaceCast => found(cast.source_use(), Purpose::Cast),
        View::Call(call) if inst.opcode() == Opcode::Call => visit_call(call, rules, found),
        _ => {}
    }
}

fn visit_call<'ir>(call: Call<'ir>, rules: &Rules<'ir>, mut found: impl FnMut(Use<'ir>, Purpose)) {
    match call.intrinsic_view() {
        IntrinsicView::Transfer(transfer) => {
            found(transfer.destination_use(), Purpose::Write);
            found(transfer.source_use(), Purpose::Read);
        }
        IntrinsicView::Fill(fill) => found(fill.destination_use(), Purpose::Write),
        IntrinsicView::MaskedAccess(access) => match access.direction() {
            Direction::Load => found(access.address_use(), Purpose::Read),
            Direction::Store => found(access.address_use(), Purpose::Write),
        },
        IntrinsicView::Other(intrinsic) => {
            if let Some(purpose) = purpose_of_pointers(call, intrinsic, rules) {
                for pointer in call.pointer_arguments() {
                    found(pointer, purpose);
                }
            }
            if intrinsic == Intrinsic::Other {
                for pointer in rules.target.flat_arguments(call) {
                    found(pointer, Purpose::Offer);
                }
            }
        }
        _ => {}
    }
}

/// For an intrinsic that does the same with all the pointers that it is given.
fn purpose_of_pointers<'ir>(call: Call<'ir>, intrinsic: Intrinsic, rules: &Rules<'ir>) -> Option<Purpose> {
    match intrinsic {
        Intrinsic::Prefetch => Some(Purpose::Read),
        Intrinsic::ObjectSize | Intrinsic::IsConstant | Intrinsic::FakeUse => Some(Purpose::Query),
        // LLVM's hooks miss these.
        Intrinsic::Other if matches!(rules.arch, Arch::Amdgpu | Arch::Nvptx) => purpose_by_name(call),
        _ => None,
    }
}

fn purpose_by_name(call: Call<'_>) -> Option<Purpose> {
    // Most take no pointer, and names are slow to read.
    call.pointer_arguments().next()?;
    if let Some(twins) = Twins::of(*call) {
        return Some(match twins.effect {
            Effect::Reads => Purpose::Read,
            Effect::Writes => Purpose::Write,
            Effect::Asks => Purpose::Query,
        });
    }
    match Operation::of(*call)? {
        Operation::FragmentLoad | Operation::MatrixLoad | Operation::CooperativeLoad => Some(Purpose::Read),
        Operation::FragmentStore | Operation::MatrixStore | Operation::CooperativeStore => Some(Purpose::Write),
        _ => None,
    }
}
