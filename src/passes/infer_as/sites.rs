//! The operands that gain from naming a specific space.

use super::operation::{DESTINATION, Operation, SOURCE};
use super::rules::Rules;
use crate::ir::{Arch, Inst, Intrinsic, Opcode};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Read,
    Write,
    /// An intrinsic that asks about the pointer, and accesses nothing.
    Query,
    /// The first operand of a comparison; the second goes with it.
    Compare,
    /// A cast out of the flat space.
    Cast,
    /// An intrinsic of the target, which decides for itself.
    Offer,
}

#[derive(Clone, Copy)]
pub struct Site<'ir> {
    pub inst: Inst<'ir>,
    pub index: usize,
    pub purpose: Purpose,
}

#[inline(always)]
pub fn collect<'ir>(inst: Inst<'ir>, intrinsic: Intrinsic, rules: &Rules<'ir>, sites: &mut Vec<Site<'ir>>) {
    for_each_operand(
        inst,
        intrinsic,
        rules,
        #[inline(always)]
        |index, purpose| {
            if rules.is_flat(inst.operand(index)) {
                sites.push(Site { inst, index, purpose });
            }
        },
    );
}

/// In any space.
#[inline(always)]
pub fn for_each_operand<'ir>(
    inst: Inst<'ir>,
    intrinsic: Intrinsic,
    rules: &Rules<'ir>,
    mut add: impl FnMut(usize, Purpose),
) {
    use Purpose::*;
    match inst.opcode() {
        Opcode::Load => add(0, Read),
        Opcode::Store => add(1, Write),
        Opcode::AtomicRMW | Opcode::AtomicCmpXchg => add(0, Write),
        Opcode::ICmp => add(0, Compare),
        Opcode::AddrSpaceCast => add(0, Cast),
        Opcode::Call => match intrinsic {
            Intrinsic::Memcpy | Intrinsic::MemcpyInline | Intrinsic::Memmove => {
                add(DESTINATION, Write);
                add(SOURCE, Read);
            }
            Intrinsic::Memset | Intrinsic::MemsetInline => add(0, Write),
            Intrinsic::MaskedLoad | Intrinsic::MaskedGather | Intrinsic::Prefetch => add(0, Read),
            Intrinsic::MaskedStore | Intrinsic::MaskedScatter => add(1, Write),
            Intrinsic::ObjectSize | Intrinsic::IsConstant => add(0, Query),
            Intrinsic::FakeUse => (0..inst.operand_count() - 1).for_each(|index| add(index, Query)),
            Intrinsic::Other => {
                // LLVM's hooks miss these.
                match (rules.arch == Arch::Nvptx).then(|| Operation::of(inst)).flatten() {
                    Some(Operation::FragmentLoad | Operation::MatrixLoad) => add(0, Read),
                    Some(Operation::FragmentStore | Operation::MatrixStore) => add(0, Write),
                    _ => {}
                }
                rules.target.flat_operands(inst.as_call().expect("it is a call")).for_each(|index| add(index, Offer));
            }
            _ => {}
        },
        _ => {}
    }
}
