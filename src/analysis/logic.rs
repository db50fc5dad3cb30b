//! What the truth of a condition says of its parts.

use smallvec::{SmallVec, smallvec};

use crate::ir::{Inst, Opcode, Value, View};

/// The operands of an `and`, `or` or `not`, in any of their spellings, that must then have a truth of their own.
pub fn implied_conditions(condition: Value<'_>, truth: bool) -> impl ExactSizeIterator<Item = (Value<'_>, bool)> {
    let is_always = |value: Value<'_>, truth: bool| value.as_unsigned() == Some(truth.into());
    let parts: SmallVec<[_; 2]> = match condition.as_inst().map(Inst::view) {
        Some(View::Binary(logic)) => match (logic.operator(), truth) {
            (Some(Opcode::And), true) | (Some(Opcode::Or), false) => {
                smallvec![(logic.left(), truth), (logic.right(), truth)]
            }
            (Some(Opcode::Xor), _) if is_always(logic.right(), true) => smallvec![(logic.left(), !truth)],
            _ => SmallVec::new(),
        },
        // Where one arm never has this truth, the other was chosen: `a && b` is `select a, b, false`.
        Some(View::Select(select)) if is_always(select.if_false(), !truth) => {
            smallvec![(select.condition(), true), (select.if_true(), truth)]
        }
        Some(View::Select(select)) if is_always(select.if_true(), !truth) => {
            smallvec![(select.condition(), false), (select.if_false(), truth)]
        }
        _ => SmallVec::new(),
    };
    parts.into_iter()
}
