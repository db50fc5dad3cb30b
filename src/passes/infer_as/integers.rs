//! Integer arithmetic on an address that cannot take it to an object in another space.

use super::rules::{Rules, strip_inbounds_offsets};
use crate::analysis::values::Ranges;
use crate::domain::int::{Sign, low_mask};
use crate::ir::{Inst, Opcode, Value};

const MOST_STEPS: u32 = 6;
/// One step may change this many low bits, or add a number of that size.
const MOST_BITS: u32 = 16;

/// How far an address has moved from a pointer.
pub struct Reach<'ir> {
    /// The `ptrtoint` of a flat pointer.
    pub from: Inst<'ir>,
    /// The low bits that masks may have changed.
    changed_bits: u32,
    /// Whether a number that is no constant may have moved it up, or down.
    moves: [bool; 2],
}

impl<'ir> Reach<'ir> {
    pub fn stays_in(&self, space: Option<u32>, rules: &Rules<'ir>) -> bool {
        let object = strip_inbounds_offsets(self.from.operand(0));
        let object = if object.operator() == Some(Opcode::AddrSpaceCast) {
            strip_inbounds_offsets(object.operand(0))
        } else {
            object
        };
        let aligned_bits =
            if object.ty().is_vector() { 0 } else { rules.module.stated_address(object).alignment().ilog2() };
        rules.window_bits().is_some_and(|bits| self.changed_bits <= bits.max(aligned_bits))
            && (!self.moves[0] || rules.has_margin(space, true))
            && (!self.moves[1] || rules.has_margin(space, false))
    }
}

fn is_step(value: Value<'_>) -> bool {
    matches!(
        value.as_inst().map(Inst::opcode),
        Some(Opcode::Add | Opcode::Sub | Opcode::And | Opcode::Or | Opcode::Xor)
    )
}

/// A first test, which needs no ranges.
pub fn may_be_near_a_pointer(to_pointer: Inst<'_>) -> bool {
    !to_pointer.ty().is_vector() && is_step(to_pointer.operand(0))
}

pub fn reach<'ir>(to_pointer: Inst<'ir>, ranges: &Ranges<'ir>, rules: &Rules<'ir>) -> Option<Reach<'ir>> {
    let integer = to_pointer.operand(0);
    (integer.ty().int_width()? == rules.module.pointer_width(rules.flat))
        .then(|| trace(integer, MOST_STEPS, ranges, rules))?
}

fn trace<'ir>(integer: Value<'ir>, steps: u32, ranges: &Ranges<'ir>, rules: &Rules<'ir>) -> Option<Reach<'ir>> {
    let inst = integer.as_inst()?;
    if inst.opcode() == Opcode::PtrToInt {
        return rules.is_flat(inst.operand(0)).then_some(Reach { from: inst, changed_bits: 0, moves: [false; 2] });
    }
    let sides = if steps == 0 || !is_step(integer) {
        0
    } else if inst.opcode() == Opcode::Sub {
        1
    } else {
        2
    };
    (0..sides).find_map(|side| {
        let other = ranges.of(inst, 1 - side)?;
        let (amounts, bits) = (other.view(Sign::Signed), other.bits());
        let span = |unknown: u64| 64 - (unknown & low_mask(other.width())).leading_zeros();
        let (size, changed_bits, moves) = match inst.opcode() {
            Opcode::And => (span(!bits.ones), span(!bits.ones), [false; 2]),
            Opcode::Or | Opcode::Xor => (span(!bits.zeros), span(!bits.zeros), [false; 2]),
            // A constant comes from no other pointer, so the sum is based on this one alone.
            _ if inst.operand(1 - side).is_constant() => (span(amounts.high.max(-amounts.low) as u64), 0, [false; 2]),
            opcode => {
                let [up, down] = [amounts.high > 0, amounts.low < 0];
                (
                    span(amounts.high.max(-amounts.low) as u64),
                    0,
                    if opcode == Opcode::Add { [up, down] } else { [down, up] },
                )
            }
        };
        let below = (size <= MOST_BITS).then(|| trace(inst.operand(side), steps - 1, ranges, rules))??;
        let moves = [0, 1].map(|way| moves[way] || below.moves[way]);
        Some(Reach { from: below.from, changed_bits: changed_bits.max(below.changed_bits), moves })
    })
}
