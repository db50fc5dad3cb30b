//! Which operation of the integer domain an instruction is, and which ways a terminator can go.

use super::fact::Fact;
use crate::domain::int::Sign::{self, Signed, Unsigned};
use crate::domain::int::{Binary, Cast};
use crate::ir::{self, Call, Inst, Intrinsic, Opcode, Switch, Use, Value, ValueKind, View};

/// An operation on two integers, or vectors of them, and its operands.
#[inline]
pub fn binary_of(inst: Inst<'_>) -> Option<(Binary, ir::Binary<'_>)> {
    let operation = match inst.opcode() {
        Opcode::Add => Binary::Add,
        Opcode::Sub => Binary::Sub,
        Opcode::Mul => Binary::Mul,
        Opcode::UDiv => Binary::Div(Unsigned),
        Opcode::SDiv => Binary::Div(Signed),
        Opcode::URem => Binary::Rem(Unsigned),
        Opcode::SRem => Binary::Rem(Signed),
        Opcode::Shl => Binary::Shl,
        Opcode::LShr => Binary::Shr(Unsigned),
        Opcode::AShr => Binary::Shr(Signed),
        Opcode::And => Binary::And,
        Opcode::Or => Binary::Or,
        Opcode::Xor => Binary::Xor,
        Opcode::Call => return Some((binary_intrinsic(inst.intrinsic())?, inst.as_binary_intrinsic()?)),
        _ => return None,
    };
    Some((operation, inst.as_binary()?))
}

fn binary_intrinsic(intrinsic: Intrinsic) -> Option<Binary> {
    Some(match intrinsic {
        Intrinsic::UMin => Binary::Min(Unsigned),
        Intrinsic::SMin => Binary::Min(Signed),
        Intrinsic::UMax => Binary::Max(Unsigned),
        Intrinsic::SMax => Binary::Max(Signed),
        Intrinsic::UAddSat => Binary::SaturatingAdd(Unsigned),
        Intrinsic::SAddSat => Binary::SaturatingAdd(Signed),
        Intrinsic::USubSat => Binary::SaturatingSub(Unsigned),
        Intrinsic::SSubSat => Binary::SaturatingSub(Signed),
        _ => return None,
    })
}

/// `None` unless it casts from one integer type to another.
pub fn cast_of(cast: ir::Cast<'_>) -> Option<Cast> {
    match cast.operator()? {
        Opcode::Trunc => Some(Cast::Truncate),
        Opcode::ZExt => Some(Cast::Extend(Unsigned)),
        Opcode::SExt => Some(Cast::Extend(Signed)),
        _ => None,
    }
}

/// For arithmetic that reports overflow: the operation, and the reading in which it overflows.
pub fn overflow_of(intrinsic: Intrinsic) -> Option<(Binary, Sign)> {
    Some(match intrinsic {
        Intrinsic::UAddOverflow => (Binary::Add, Unsigned),
        Intrinsic::SAddOverflow => (Binary::Add, Signed),
        Intrinsic::USubOverflow => (Binary::Sub, Unsigned),
        Intrinsic::SSubOverflow => (Binary::Sub, Signed),
        Intrinsic::UMulOverflow => (Binary::Mul, Unsigned),
        Intrinsic::SMulOverflow => (Binary::Mul, Signed),
        _ => return None,
    })
}

/// Whether a constant may stand for the result. That of a `musttail` call, or one with bundles, must stay in use.
pub fn is_replaceable(call: Call<'_>) -> bool {
    !call.is_must_tail() && call.bundle_count() == 0
}

/// The operand by which a terminator chooses among its successors.
pub fn deciding_operand(terminator: Inst<'_>) -> Option<Use<'_>> {
    match terminator.view() {
        View::Branch(branch) => Some(branch.condition_use()),
        View::Switch(switch) => Some(switch.condition_use()),
        View::IndirectBranch(branch) => Some(branch.address_use()),
        _ => None,
    }
}

/// Branching on poison or undef is undefined, so then nothing is possible.
pub fn is_case_possible<'ir>(condition: &Fact<'ir>, case: Value<'ir>) -> bool {
    match condition.if_defined() {
        Fact::Nothing => false,
        Fact::Int(int) => case.as_unsigned().is_some_and(|case| int.contains(case)),
        Fact::Constant(wide) if wide.kind() == ValueKind::ConstantInt => wide == case,
        _ => true,
    }
}

/// No two cases are equal, so the default is possible if the condition has more values than there are possible cases.
pub fn is_default_possible<'ir>(condition: &Fact<'ir>, switch: Switch<'ir>) -> bool {
    let covered = switch.cases().filter(|&(case, _)| is_case_possible(condition, case)).count();
    match condition.if_defined() {
        Fact::Nothing => false,
        Fact::Int(int) => {
            // Listing the values costs no more than a few times the switch's size.
            let most_candidates = 8 * (covered as u64 + 1);
            int.values(most_candidates).is_none_or(|values| values.len() > covered)
        }
        Fact::Constant(wide) if wide.kind() == ValueKind::ConstantInt => covered == 0,
        _ => true,
    }
}
