//! Whether a value can be undef or poison, at a bounded cost for each question.
//!
//! A value is defined if LLVM says so of it alone, or if it makes nothing undefined and all its operands are defined.
//! Each operand is looked at once, so a cycle of phis counts as defined if all that enters it is.

use smallvec::{SmallVec, smallvec};

use crate::ir::{Inst, IntrinsicView, Value, View};

/// Past this many operands, the answer is no.
const MOST_OPERANDS: usize = 48;

/// Whether it is evidently neither undef nor poison.
pub fn is_well_defined(value: Value<'_>) -> bool {
    // An attribute of a call's argument can make poison too.
    holds_throughout(value, |inst| inst.as_call().is_none() && !inst.has_poison_flags() && !inst.may_create_poison())
}

/// Whether all its uses evidently see the same value, which may be poison.
pub fn is_never_undef(value: Value<'_>) -> bool {
    holds_throughout(value, |_| true)
}

/// An operation on integers, whose only ways to an undefined result are poison and its operands.
fn is_arithmetic(inst: Inst<'_>) -> bool {
    let is_operation = match inst.view() {
        View::Phi(_) | View::Select(_) | View::Binary(_) | View::Cast(_) | View::Compare(_) => true,
        View::Call(call) => matches!(call.intrinsic_view(), IntrinsicView::Binary | IntrinsicView::Unary(_)),
        _ => false,
    };
    is_operation && inst.ty().scalar().int_width().is_some()
}

fn holds_throughout<'ir>(value: Value<'ir>, keeps_it: impl Fn(Inst<'ir>) -> bool) -> bool {
    let mut seen: SmallVec<[_; 16]> = smallvec![value];
    let (mut next, mut operand_count) = (0, 0);
    while let Some(&value) = seen.get(next) {
        next += 1;
        if value.as_unsigned().is_some() || value.is_defined_in_itself() {
            continue;
        }
        let Some(inst) = value.as_inst().filter(|&inst| is_arithmetic(inst) && keeps_it(inst)) else { return false };
        operand_count += inst.operand_count();
        if operand_count > MOST_OPERANDS {
            return false;
        }
        for operand in inst.operands() {
            if !seen.contains(&operand) {
                seen.push(operand);
            }
        }
    }
    true
}
