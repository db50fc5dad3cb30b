//! Comparisons, and the way back from a result to what its operand must have been.

use super::arithmetic::{Binary, Cast, Flags};
use super::bits::{Bits, low_mask};
use super::fact::Int;
use super::interval::{Congruence, Interval};
use super::sign::Sign::{self, Signed, Unsigned};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Predicate {
    Eq,
    Ne,
    Ugt,
    Uge,
    Ult,
    Ule,
    Sgt,
    Sge,
    Slt,
    Sle,
}
use Predicate::*;

impl Predicate {
    pub fn is_equality(self) -> bool {
        matches!(self, Eq | Ne)
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Sgt | Sge | Slt | Sle)
    }

    pub fn negated(self) -> Self {
        [Ne, Eq, Ule, Ult, Uge, Ugt, Sle, Slt, Sge, Sgt][self as usize]
    }

    pub fn swapped(self) -> Self {
        [Eq, Ne, Ult, Ule, Ugt, Uge, Slt, Sle, Sgt, Sge][self as usize]
    }

    /// The same order, in the other reading.
    pub fn with_other_sign(self) -> Self {
        [Eq, Ne, Sgt, Sge, Slt, Sle, Ugt, Uge, Ult, Ule][self as usize]
    }

    /// What `other` gives for two values of which this holds, if that follows.
    pub fn implies(self, other: Self) -> Option<bool> {
        // One bit each for less, equal and greater.
        let [ours, theirs] = [self, other].map(|predicate| [2, 5, 1, 3, 4, 6, 1, 3, 4, 6][predicate as usize]);
        let is_one_order = self.is_equality() || other.is_equality() || self.sign() == other.sign();
        (is_one_order && (ours & theirs == ours || ours & theirs == 0)).then_some(ours & theirs != 0)
    }

    /// The reading in which it compares. For an equality, either would do.
    pub fn sign(self) -> Sign {
        if self.is_signed() { Signed } else { Unsigned }
    }

    /// For an order, the numbers that are in it with some member of `other`.
    fn allowed(self, other: &Int) -> Interval {
        let (view, limits) = (other.view(self.sign()), self.sign().limits(other.width));
        match self {
            Ugt | Sgt => Interval::between(view.low + 1, limits.high),
            Uge | Sge => Interval::between(view.low, limits.high),
            Ult | Slt => Interval::between(limits.low, view.high - 1),
            _ => Interval::between(limits.low, view.high),
        }
    }
}

impl Int {
    /// The values that compare so with some member of `other`.
    pub fn such_that(&self, predicate: Predicate, other: &Self) -> Option<Self> {
        match (predicate, other.as_constant()) {
            (Eq, _) => self.meet(other),
            (Ne, None) => Some(*self),
            (Ne, Some(value)) => {
                let [unsigned, signed] = [Unsigned, Signed].map(|sign| {
                    let (view, hole) = (self.view(sign), sign.read(value, self.width));
                    Interval {
                        low: view.low + i128::from(view.low == hole),
                        high: view.high - i128::from(view.high == hole),
                        ..view
                    }
                });
                Self::reduced(self.bits, unsigned, signed, self.width)
            }
            _ => self.within(predicate.sign(), predicate.allowed(other)),
        }
    }

    fn may_compare(&self, predicate: Predicate, other: &Self) -> bool {
        match (predicate, other.as_constant()) {
            (Eq, Some(value)) => self.contains(value),
            (Eq, None) => self.meet(other).is_some(),
            (Ne, value) => value.is_none() || value != self.as_constant(),
            _ => {
                let allowed = predicate.allowed(other);
                !self.view(predicate.sign()).clamped(allowed.low, allowed.high).is_empty()
            }
        }
    }

    /// The answer, if it is always the same.
    pub fn compare(&self, predicate: Predicate, other: &Self, flags: Flags) -> Option<bool> {
        let may = |predicate: Predicate| {
            self.may_compare(predicate, other)
                && (!flags.strict || self.may_compare(predicate.with_other_sign(), other))
        };
        if may(predicate) { (!may(predicate.negated())).then_some(true) } else { Some(false) }
    }

    /// The values that can be the left operand of an operation, given its result and its right operand.
    pub fn such_that_binary(&self, operation: Binary, other: &Self, result: &Self) -> Option<Self> {
        let (any, none) = ([Unsigned, Signed].map(|sign| sign.limits(self.width)), Flags::default());
        match (operation, other.as_constant()) {
            (Binary::Add, _) => self.meet(&result.binary(Binary::Sub, other, none)?),
            (Binary::Sub, _) => self.meet(&result.binary(Binary::Add, other, none)?),
            (Binary::Xor, _) => self.meet(&result.binary(Binary::Xor, other, none)?),
            (Binary::And, _) => {
                let bits = Bits { zeros: result.bits.zeros & other.bits.ones, ones: result.bits.ones };
                self.restricted(bits, any[0].clamped(result.view(Unsigned).low, i128::MAX), any[1])
            }
            (Binary::Or, _) => {
                let bits = Bits { zeros: result.bits.zeros, ones: result.bits.ones & other.bits.zeros };
                self.restricted(bits, any[0].clamped(0, result.view(Unsigned).high), any[1])
            }
            (Binary::Shr(sign), Some(by)) if by < self.width.into() => {
                let (view, bits) =
                    (result.view(sign), Bits { zeros: result.bits.zeros << by, ones: result.bits.ones << by });
                self.restricted(bits, any[0], any[1])?
                    .within(sign, Interval::between(view.low << by, ((view.high + 1) << by) - 1))
            }
            (Binary::Rem(sign), Some(divisor)) if divisor != 0 => {
                let bits = result.bits.within(low_mask(divisor.trailing_zeros()));
                let (view, size) = (result.view(sign), sign.read(divisor, self.width).unsigned_abs());
                let congruence = if view.low == view.high { Congruence::new(size, view.low) } else { Congruence::ANY };
                self.restricted(bits, any[0], any[1])?.within(sign, Interval { congruence, ..any[sign as usize] })
            }
            _ => Some(*self),
        }
    }

    /// The values that can be an operand of a sum that does not wrap as unsigned.
    pub fn such_that_unsigned_sum(&self, other: &Self, sum: &Self) -> Option<Self> {
        self.within(Unsigned, Interval::between(0, sum.view(Unsigned).high - other.view(Unsigned).low))
    }

    /// The values that a cast can have been given, going by its result.
    pub fn such_that_cast(&self, cast: Cast, flags: Flags, result: &Self) -> Option<Self> {
        let bits = result.bits.within(low_mask(self.width));
        let known = self.restricted(bits, Unsigned.limits(self.width), Signed.limits(self.width))?;
        let keeps = |sign| match cast {
            Cast::Extend(extension) => extension == sign,
            Cast::Truncate => {
                if sign == Signed {
                    flags.no_signed_wrap
                } else {
                    flags.no_unsigned_wrap
                }
            }
        };
        [Unsigned, Signed]
            .into_iter()
            .filter(|&sign| keeps(sign))
            .try_fold(known, |known, sign| known.within(sign, result.view(sign)))
    }
}
