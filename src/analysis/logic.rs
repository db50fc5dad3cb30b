//! What the truth of a condition says of its parts.

use crate::ir::{Opcode, Value};

/// The operands of an `and`, `or` or `not`, in any of their spellings, that must then have a truth of their own.
pub fn implied_conditions(condition: Value<'_>, truth: bool) -> impl ExactSizeIterator<Item = (Value<'_>, bool)> {
    let is_constant = |index: usize, value: bool| condition.operand(index).as_unsigned() == Some(value.into());
    let (first, second) = match (condition.as_inst().map(|inst| inst.opcode()), truth) {
        (Some(Opcode::And), true) | (Some(Opcode::Or), false) => (Some((0, truth)), Some((1, truth))),
        (Some(Opcode::Xor), _) if is_constant(1, true) => (Some((0, !truth)), None),
        (Some(Opcode::Select), _) if is_constant(2, !truth) => (Some((0, true)), Some((1, truth))),
        (Some(Opcode::Select), _) if is_constant(1, !truth) => (Some((0, false)), Some((2, truth))),
        _ => (None, None),
    };
    let parts: smallvec::SmallVec<[_; 2]> =
        first.into_iter().chain(second).map(|(index, truth)| (condition.operand(index), truth)).collect();
    parts.into_iter()
}
