//! Integer arithmetic on an address that cannot take it to an object in another space.
//!
//! An `inttoptr` may be based on any pointer that had a part in its integer. So the space is kept only where no object
//! of another space lies within reach of the arithmetic, as here, where at most the low five bits change:
//!
//! ```text
//! %address = ptrtoint ptr %p to i64
//! %swizzle = and i64 %lane, 31
//! %moved = xor i64 %address, %swizzle
//! %q = inttoptr i64 %moved to ptr
//! ```

use super::bases::strip_inbounds_offsets;
use super::rules::{Rules, Side};
use crate::analysis::values::Ranges;
use crate::domain::gpu::CONSTANT;
use crate::domain::int::{Sign, low_mask};
use crate::ir::{Arch, Binary, Cast, Opcode, Use, Value};

const MOST_STEPS: u32 = 6;
/// One step may change this many low bits, or add a number of that size.
const MOST_BITS: u32 = 16;

/// What some steps of arithmetic may have done to an address.
#[derive(Clone, Copy, Default)]
struct Drift {
    /// The low bits that masks may have changed.
    changed_bits: u32,
    /// Whether a number that is no constant may have moved it up.
    may_rise: bool,
    may_fall: bool,
    /// Whether anything but constants had a part in it.
    is_variable: bool,
}

impl Drift {
    fn and(self, other: Self) -> Self {
        Self {
            changed_bits: self.changed_bits.max(other.changed_bits),
            may_rise: self.may_rise || other.may_rise,
            may_fall: self.may_fall || other.may_fall,
            is_variable: self.is_variable || other.is_variable,
        }
    }
}

/// How far an address has moved from a pointer.
pub struct Reach<'ir> {
    /// The operand of a `ptrtoint`, which may be a constant expression. It is flat, or has the bits of its flat form.
    pub from: Use<'ir>,
    drift: Drift,
}

impl<'ir> Reach<'ir> {
    /// Whether all that is within reach is in the pointer's space.
    pub fn stays_in(&self, space: Option<u32>, rules: &Rules<'ir>) -> bool {
        let Some(window_bits) = rules.window_bits() else { return false };
        // There, constant memory is no window: its objects lie among the global ones.
        if rules.arch == Arch::Amdgpu && space == Some(CONSTANT) && self.drift.is_variable {
            return !self.drift.may_rise && !self.drift.may_fall && self.drift.changed_bits <= self.aligned_bits(rules);
        }
        self.drift.changed_bits <= window_bits.max(self.aligned_bits(rules))
            && (!self.drift.may_rise || rules.has_margin(space, Side::Above))
            && (!self.drift.may_fall || rules.has_margin(space, Side::Below))
    }

    /// How many low bits are zero in the address of the pointer's object.
    fn aligned_bits(&self, rules: &Rules<'ir>) -> u32 {
        let mut object = strip_inbounds_offsets(self.from.value());
        if let Some(widening) = object.as_cast_of(Opcode::AddrSpaceCast) {
            object = strip_inbounds_offsets(widening.source());
        }
        if object.ty().is_vector() { 0 } else { rules.module.stated_address(object).alignment().ilog2() }
    }
}

/// A first test, which needs no ranges.
pub fn may_be_near_a_pointer(to_pointer: Cast<'_>) -> bool {
    !to_pointer.ty().is_vector() && as_step(to_pointer.source()).is_some()
}

pub fn reach<'ir>(to_pointer: Cast<'ir>, ranges: &Ranges<'ir>, rules: &Rules<'ir>) -> Option<Reach<'ir>> {
    let integer = to_pointer.source();
    if integer.ty().int_width()? != rules.module.pointer_width(rules.flat) {
        return None;
    }
    trace(integer, MOST_STEPS, ranges, rules)
}

fn as_step(integer: Value<'_>) -> Option<Binary<'_>> {
    match integer.operator()? {
        Opcode::Add | Opcode::Sub | Opcode::And | Opcode::Or | Opcode::Xor => integer.as_binary(),
        _ => None,
    }
}

/// Walks back from an integer, through small steps, to a pointer.
fn trace<'ir>(integer: Value<'ir>, steps_left: u32, ranges: &Ranges<'ir>, rules: &Rules<'ir>) -> Option<Reach<'ir>> {
    if let Some(to_integer) = integer.as_cast_of(Opcode::PtrToInt) {
        let reach = Reach { from: to_integer.source_use(), drift: Drift::default() };
        return has_flat_bits(to_integer.source(), rules).then_some(reach);
    }
    let (step, opcode) = (as_step(integer)?, integer.operator()?);
    let steps_left = steps_left.checked_sub(1)?;
    let through = |address: Value<'ir>, amount: Use<'ir>| {
        let drift = small_drift(opcode, amount, ranges)?;
        let before = trace(address, steps_left, ranges, rules)?;
        Some(Reach { from: before.from, drift: drift.and(before.drift) })
    };
    match through(step.left(), step.right_use()) {
        None if opcode != Opcode::Sub => through(step.right(), step.left_use()),
        reach => reach,
    }
}

fn has_flat_bits<'ir>(pointer: Value<'ir>, rules: &Rules<'ir>) -> bool {
    let space = pointer.ty().address_space().expect("not a pointer");
    let is_as_wide = rules.module.pointer_width(space) == rules.module.pointer_width(rules.flat);
    space == rules.flat || (is_as_wide && rules.is_noop(space))
}

/// What one step with this other operand does to an address. `None` if that may be too much.
fn small_drift<'ir>(opcode: Opcode, operand: Use<'ir>, ranges: &Ranges<'ir>) -> Option<Drift> {
    let amount = ranges.at(operand)?;
    let unmoved = Drift { is_variable: !operand.value().is_constant(), ..Drift::default() };
    let length = |bits: u64| u64::BITS - (bits & low_mask(amount.width())).leading_zeros();
    if matches!(opcode, Opcode::And | Opcode::Or | Opcode::Xor) {
        let harmless = if opcode == Opcode::And { amount.bits().ones } else { amount.bits().zeros };
        let changed_bits = length(!harmless);
        return (changed_bits <= MOST_BITS).then_some(Drift { changed_bits, ..unmoved });
    }
    let range = amount.view(Sign::Signed);
    if length(range.high.max(-range.low) as u64) > MOST_BITS {
        return None;
    }
    Some(match opcode {
        // A constant comes from no other pointer, so the sum is based on this one alone.
        _ if !unmoved.is_variable => unmoved,
        Opcode::Add => Drift { may_rise: range.high > 0, may_fall: range.low < 0, ..unmoved },
        _ => Drift { may_rise: range.low < 0, may_fall: range.high > 0, ..unmoved },
    })
}
