//! From operands to results.

use super::bits::{Bits, low_mask};
use super::fact::Int;
use super::interval::Interval;
use super::sign::Sign::{self, Signed, Unsigned};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    Div(Sign),
    Rem(Sign),
    Shl,
    Shr(Sign),
    And,
    Or,
    Xor,
    Min(Sign),
    Max(Sign),
    SaturatingAdd(Sign),
    SaturatingSub(Sign),
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Cast {
    Truncate,
    Extend(Sign),
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Count {
    Ones,
    LeadingZeros,
    TrailingZeros,
}

/// What an operation promises, on pain of poison.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct Flags {
    pub no_unsigned_wrap: bool,
    pub no_signed_wrap: bool,
    /// The operation's own one: `exact`, `disjoint`, `nneg`, `samesign`, or an intrinsic's poison flag.
    pub strict: bool,
}

impl Flags {
    pub fn may_wrap(self, sign: Sign) -> bool {
        !if sign == Signed { self.no_signed_wrap } else { self.no_unsigned_wrap }
    }
}

impl Int {
    /// The shift amounts that give no poison.
    fn amounts(&self) -> Option<(u32, u32)> {
        (self.unsigned.0 < self.width.into())
            .then(|| (self.unsigned.0 as u32, self.unsigned.1.min((self.width - 1).into()) as u32))
    }

    /// The results of an addition, subtraction, multiplication or left shift, were there no wrapping.
    fn unbounded(&self, operation: Binary, other: &Self, sign: Sign) -> Option<Interval> {
        Some(match operation {
            Binary::Add | Binary::SaturatingAdd(_) => self.view(sign).plus(other.view(sign)),
            Binary::Sub | Binary::SaturatingSub(_) => self.view(sign).plus(other.view(sign).negated()),
            Binary::Mul => self.view(sign).times(other.view(sign)),
            Binary::Shl => {
                other.amounts().map(|(least, most)| self.view(sign).times(Interval::between(1 << least, 1 << most)))?
            }
            _ => unreachable!("{operation:?} cannot wrap"),
        })
    }

    /// Whether such an operation always wraps, or never does, if either is so.
    pub fn wraps(&self, operation: Binary, other: &Self, sign: Sign) -> Option<bool> {
        let (results, limits) = (self.unbounded(operation, other, sign)?, sign.limits(self.width));
        let inside = results.clamped(limits.low, limits.high);
        if inside.is_empty() { Some(true) } else { (inside == results).then_some(false) }
    }

    fn from_view(bits: Bits, sign: Sign, view: Interval, width: u32) -> Option<Self> {
        let view = sign.fit(view, width, false);
        match sign {
            Unsigned => Self::reduced(bits, view, Signed.limits(width), width),
            Signed => Self::reduced(bits, Unsigned.limits(width), view, width),
        }
    }

    fn wrapping(&self, operation: Binary, other: &Self, flags: Flags) -> Option<Self> {
        let bits = match operation {
            Binary::Add => self.bits.plus(other.bits, 0),
            Binary::Sub => self.bits.plus(other.bits.inverted(), 1),
            Binary::Mul => self.bits.times(other.bits),
            _ => match other.amounts()? {
                (least, most) if least == most => {
                    Bits { zeros: self.bits.zeros << least | low_mask(least), ones: self.bits.ones << least }
                }
                (least, _) => Bits::of(0, low_mask((self.bits.zeros.trailing_ones() + least).min(64))),
            },
        };
        let fitted =
            |sign: Sign| Some(sign.fit(self.unbounded(operation, other, sign)?, self.width, flags.may_wrap(sign)));
        Self::reduced(bits, fitted(Unsigned)?, fitted(Signed)?, self.width)
    }

    fn shifted_right(&self, amount: &Self, sign: Sign, is_exact: bool) -> Option<Self> {
        let (least, most) = amount.amounts()?;
        let extended = |mask: u64| (sign.read(mask, self.width) >> least) as u64;
        let bits = if least == most {
            Bits { zeros: extended(self.bits.zeros), ones: extended(self.bits.ones) }
        } else {
            Bits::UNKNOWN
        };
        let view = self.view(sign);
        let lowest = |by: u32| if is_exact { -(-view.low >> by) } else { view.low >> by };
        let results = Interval::between(lowest(least).min(lowest(most)), (view.high >> least).max(view.high >> most));
        Self::from_view(bits, sign, results, self.width)
    }

    fn bitwise(&self, operation: Binary, other: &Self) -> Option<Self> {
        let (a, b, mask) = (self.bits, other.bits, low_mask(self.width));
        // The leading bits that one operand lets through keep the other's bound on them.
        let leading = |bits: u64| mask & !low_mask(64 - (!bits & mask).leading_zeros());
        let (bits, low, high) = match operation {
            Binary::And => {
                let low = (self.unsigned.0 & leading(b.ones)).max(other.unsigned.0 & leading(a.ones));
                (Bits { zeros: a.zeros | b.zeros, ones: a.ones & b.ones }, low, self.unsigned.1.min(other.unsigned.1))
            }
            Binary::Or => {
                let high =
                    (self.unsigned.1 | (mask & !leading(b.zeros))).min(other.unsigned.1 | (mask & !leading(a.zeros)));
                (Bits { zeros: a.zeros & b.zeros, ones: a.ones | b.ones }, self.unsigned.0.max(other.unsigned.0), high)
            }
            _ => (Bits::of(a.ones ^ b.ones, a.known() & b.known()), 0, mask),
        };
        let mut result = Self::from_view(bits, Unsigned, Interval::between(low.into(), high.into()), self.width)?;
        for (kept, other) in [(self, other), (other, self)] {
            if kept.is_unchanged_by(operation, other) {
                result = result.meet(kept)?;
            } else if operation == Binary::Xor && other.bits.ones | kept.bits.zeros == mask {
                result = result.meet(&other.wrapping(Binary::Sub, kept, Flags::default())?)?;
            }
        }
        Some(result)
    }

    /// Whether the operation always gives its left operand.
    pub fn is_unchanged_by(&self, operation: Binary, other: &Self) -> bool {
        let mask = low_mask(self.width);
        match operation {
            Binary::And => self.bits.zeros | other.bits.ones == mask,
            Binary::Or => self.bits.ones | other.bits.zeros == mask,
            Binary::Xor => other.bits.zeros == mask,
            Binary::Rem(Unsigned) => self.unsigned.1 < other.unsigned.0,
            Binary::Min(sign) => self.view(sign).high <= other.view(sign).low,
            Binary::Max(sign) => self.view(sign).low >= other.view(sign).high,
            _ => false,
        }
    }

    pub fn binary(&self, operation: Binary, other: &Self, flags: Flags) -> Option<Self> {
        debug_assert_eq!(self.width, other.width);
        let from_view = |sign, view| Self::from_view(Bits::UNKNOWN, sign, view, self.width);
        let by_sign = |sign| [other.view(sign).clamped(1, i128::MAX), other.view(sign).clamped(i128::MIN, -1)];
        match operation {
            Binary::Add | Binary::Sub | Binary::Mul | Binary::Shl => self.wrapping(operation, other, flags),
            Binary::Shr(sign) => self.shifted_right(other, sign, flags.strict),
            Binary::Or if flags.strict => {
                let sum =
                    self.wrapping(Binary::Add, other, Flags { no_unsigned_wrap: true, no_signed_wrap: true, ..flags })?;
                sum.meet(&self.bitwise(operation, other)?)
            }
            Binary::And | Binary::Or | Binary::Xor => self.bitwise(operation, other),
            Binary::Div(sign) => {
                let [positive, negative] =
                    by_sign(sign).map(|divisors| self.view(sign).divided_by(divisors, flags.strict));
                let both = positive.join(negative);
                from_view(sign, Interval::between(both.low, both.high))
            }
            Binary::Rem(sign) => {
                let [positive, negative] = by_sign(sign);
                let sizes = positive.join(negative.negated());
                let remainders = self.view(sign).remainder_by(Interval::between(sizes.low, sizes.high));
                Self::from_view(
                    self.bits.within(low_mask(other.bits.zeros.trailing_ones())),
                    sign,
                    remainders,
                    self.width,
                )
            }
            Binary::Min(sign) | Binary::Max(sign) => {
                let (a, b) = (self.view(sign), other.view(sign));
                let pick = if operation == Binary::Min(sign) { i128::min } else { i128::max };
                self.join(other).within(sign, Interval::between(pick(a.low, b.low), pick(a.high, b.high)))
            }
            Binary::SaturatingAdd(sign) | Binary::SaturatingSub(sign) => {
                let (results, limits) = (self.unbounded(operation, other, sign)?, sign.limits(self.width));
                let [low, high] = [results.low, results.high].map(|bound| bound.clamp(limits.low, limits.high));
                from_view(sign, Interval::between(low, high))
            }
        }
    }

    pub fn cast(&self, cast: Cast, width: u32, flags: Flags) -> Option<Self> {
        let Cast::Extend(sign) = cast else {
            let promised = |source: Self, sign: Sign| {
                if flags.may_wrap(sign) { Some(source) } else { source.within(sign, sign.limits(width)) }
            };
            let source = promised(promised(*self, Unsigned)?, Signed)?;
            let [unsigned, signed] = [Unsigned, Signed].map(|sign| Self::wrapped(source.view(sign), width));
            let signed = signed?;
            return unsigned?.restricted(source.bits, signed.view(Unsigned), signed.view(Signed));
        };
        let source = if flags.strict { self.within(Signed, Interval::between(0, i128::MAX))? } else { *self };
        Self::from_view(source.bits, sign, source.view(sign), width)
    }

    /// Whether a truncation loses nothing, when read one way.
    pub fn fits(&self, width: u32, sign: Sign) -> bool {
        let (view, limits) = (self.view(sign), sign.limits(width));
        limits.low <= view.low && view.high <= limits.high
    }

    pub fn absolute(&self, flags: Flags) -> Option<Self> {
        let view = self.view(Signed);
        let most = if flags.strict { Signed.limits(self.width).high } else { i128::MAX };
        let sizes = Interval::between(view.low.max(-view.high).max(0), view.high.max(-view.low).min(most));
        Self::from_view(Bits::of(0, low_mask(self.bits.zeros.trailing_ones())), Unsigned, sizes, self.width)
    }

    pub fn count(&self, count: Count, flags: Flags) -> Option<Self> {
        let (least, greatest) = (self.unsigned.0.max(flags.strict.into()), self.unsigned.1);
        let leading = |value: u64| value.leading_zeros() - (64 - self.width);
        let (low, high) = match count {
            _ if least > greatest => return None,
            Count::Ones => {
                (self.bits.ones.count_ones().max((least > 0).into()), self.width - self.bits.zeros.count_ones())
            }
            Count::LeadingZeros => (leading(greatest), leading(least)),
            Count::TrailingZeros => {
                let most = if least > 0 { greatest.ilog2() } else { self.width };
                (self.bits.zeros.trailing_ones(), self.bits.ones.trailing_zeros().min(most))
            }
        };
        Self::from_view(Bits::UNKNOWN, Unsigned, Interval::between(low.into(), high.into()), self.width)
    }
}
