//! Sets of mathematical integers: bounds, and a remainder by an odd modulus. Nothing here wraps.

use crate::domain::gcd;

/// Larger moduli are forgotten.
const LARGEST_MODULUS: u128 = u16::MAX as u128;

/// The numbers that leave `remainder` when divided by `modulus`, which is odd. Powers of two are known bits' business.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Congruence {
    pub modulus: u16,
    pub remainder: u16,
}

impl Congruence {
    pub const ANY: Self = Self { modulus: 1, remainder: 0 };

    /// Keeps the odd part of the modulus.
    pub fn new(modulus: u128, member: i128) -> Self {
        let odd = modulus.checked_shr(modulus.trailing_zeros()).unwrap_or(1);
        if odd == 1 || odd > LARGEST_MODULUS {
            return Self::ANY;
        }
        Self { modulus: odd as u16, remainder: member.rem_euclid(odd as i128) as u16 }
    }

    pub fn contains(self, number: i128) -> bool {
        self.modulus == 1 || number.rem_euclid(self.modulus.into()) == self.remainder.into()
    }

    pub fn shifted(self, by: i128) -> Self {
        if self.modulus == 1 { self } else { Self::new(self.modulus.into(), i128::from(self.remainder) + by) }
    }

    #[inline]
    pub fn meet(self, other: Self) -> Option<Self> {
        if other.modulus == 1 || self == other {
            return Some(self);
        }
        if self.modulus == 1 { Some(other) } else { self.meet_distinct(other) }
    }

    fn meet_distinct(self, other: Self) -> Option<Self> {
        let (step, steps) =
            (u128::from(self.modulus), u128::from(other.modulus) / gcd(self.modulus.into(), other.modulus.into()));
        if step * steps > LARGEST_MODULUS {
            return Some(self);
        }
        let mut members = (0..steps).map(|count| (u128::from(self.remainder) + count * step) as i128);
        members.find(|&member| other.contains(member)).map(|member| Self::new(step * steps, member))
    }
}

/// It is empty if `low > high`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
    pub congruence: Congruence,
}

impl Interval {
    pub fn between(low: i128, high: i128) -> Self {
        Self { low, high, congruence: Congruence::ANY }
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn contains(self, number: i128) -> bool {
        (self.low..=self.high).contains(&number) && self.congruence.contains(number)
    }

    /// A step between members, which is zero if there is only one, and a number that is so many steps from each.
    fn stride(self) -> (u128, i128) {
        if self.low == self.high {
            (0, self.low)
        } else {
            (self.congruence.modulus.into(), self.congruence.remainder.into())
        }
    }

    pub fn clamped(self, low: i128, high: i128) -> Self {
        Self { low: self.low.max(low), high: self.high.min(high), ..self }
    }

    /// Moves both bounds in to the nearest members.
    #[inline]
    pub fn tightened(self) -> Self {
        if self.congruence.modulus == 1 {
            return self;
        }
        let (modulus, remainder) = (i128::from(self.congruence.modulus), i128::from(self.congruence.remainder));
        let (up, down) = ((remainder - self.low).rem_euclid(modulus), (self.high - remainder).rem_euclid(modulus));
        Self { low: self.low + up, high: self.high - down, ..self }
    }

    pub fn shifted(self, by: i128) -> Self {
        Self { low: self.low + by, high: self.high + by, congruence: self.congruence.shifted(by) }
    }

    pub fn join(self, other: Self) -> Self {
        if self.is_empty() || other.is_empty() {
            return if self.is_empty() { other } else { self };
        }
        let ((step, member), (other_step, other_member)) = (self.stride(), other.stride());
        let congruence = Congruence::new(gcd(gcd(step, other_step), member.abs_diff(other_member)), member);
        Self { low: self.low.min(other.low), high: self.high.max(other.high), congruence }
    }

    pub fn plus(self, other: Self) -> Self {
        let ((step, member), (other_step, other_member)) = (self.stride(), other.stride());
        let congruence = Congruence::new(gcd(step, other_step), member + other_member);
        Self { low: self.low + other.low, high: self.high + other.high, congruence }
    }

    pub fn negated(self) -> Self {
        let congruence = Congruence::new(self.congruence.modulus.into(), -i128::from(self.congruence.remainder));
        Self { low: -self.high, high: -self.low, congruence }
    }

    fn over_corners(self, other: Self, operation: impl Fn(i128, i128) -> i128) -> Self {
        let [a, b, c, d] =
            [(self.low, other.low), (self.low, other.high), (self.high, other.low), (self.high, other.high)]
                .map(|(left, right)| operation(left, right));
        Self::between(a.min(b).min(c).min(d), a.max(b).max(c).max(d))
    }

    /// For operands of at most 64 bits. A bound that saturates is far outside every type, so it does no harm.
    pub fn times(self, other: Self) -> Self {
        const FAR: i128 = 1 << 126;
        let bounds = self.over_corners(other, |left, right| left.saturating_mul(right).clamp(-FAR, FAR));
        let ((step, member), (other_step, other_member)) = (self.stride(), other.stride());
        if bounds.low.abs() == FAR && bounds.low == bounds.high {
            return Self::between(bounds.low / 2, bounds.high / 2).join(bounds).without_congruence();
        }
        let common =
            gcd(gcd(step * other_step, step * other_member.unsigned_abs()), other_step * member.unsigned_abs());
        Self { congruence: Congruence::new(common, member.wrapping_mul(other_member)), ..bounds }
    }

    fn without_congruence(self) -> Self {
        Self::between(self.low, self.high)
    }

    /// Rounds towards zero, or is exact. The divisors must all have one sign.
    pub fn divided_by(self, divisor: Self, is_exact: bool) -> Self {
        if divisor.is_empty() {
            return divisor;
        }
        let rounded = self.over_corners(divisor, |left, right| left / right);
        if !is_exact {
            return rounded;
        }
        let floor = |left: i128, right: i128| (left * right.signum()).div_euclid(right.abs());
        let (down, up) =
            (self.over_corners(divisor, floor), self.over_corners(divisor, |left, right| -floor(-left, right)));
        Self::between(up.low, down.high)
    }

    /// The remainder has the sign of the dividend. `size` holds the divisors' magnitudes, none of which is zero.
    pub fn remainder_by(self, size: Self) -> Self {
        if size.is_empty() {
            return size;
        }
        if -size.low < self.low && self.high < size.low {
            return self;
        }
        if size.low == size.high && self.low / size.low == self.high / size.low {
            return self.shifted(-(self.low / size.low) * size.low);
        }
        let ((step, member), (size_step, size_member)) = (self.stride(), size.stride());
        let congruence = Congruence::new(gcd(gcd(step, size_step), size_member.unsigned_abs()), member);
        Self { low: self.low.min(0).max(1 - size.high), high: self.high.max(0).min(size.high - 1), congruence }
    }
}
