//! The fact itself: how its parts sharpen each other, and how facts meet, join and widen.

use std::fmt;

use super::bits::{Bits, low_mask};
use super::interval::{Congruence, Interval};
use super::sign::Sign::{self, Signed, Unsigned};

/// Never empty, and a single value always has one and the same form.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Int {
    pub(super) bits: Bits,
    pub(super) unsigned: (u64, u64),
    signed: (i64, i64),
    congruences: [Congruence; 2],
    pub(super) width: u32,
}

impl Int {
    pub fn full(width: u32) -> Self {
        let mask = low_mask(width);
        let signed = (!(mask >> 1) as i64, (mask >> 1) as i64);
        Self { bits: Bits::UNKNOWN, unsigned: (0, mask), signed, congruences: [Congruence::ANY; 2], width }
    }

    pub fn constant(value: u64, width: u32) -> Self {
        let value = value & low_mask(width);
        let (bits, signed) = (Bits::of(value, low_mask(width)), Signed.read(value, width) as i64);
        Self { bits, unsigned: (value, value), signed: (signed, signed), congruences: [Congruence::ANY; 2], width }
    }

    pub fn with_bits(bits: Bits, width: u32) -> Option<Self> {
        Self::reduced(bits, Unsigned.limits(width), Signed.limits(width), width)
    }

    /// From `first` up to `last`, wrapping if need be.
    pub fn wrapping_range(first: u64, last: u64, width: u32) -> Self {
        let numbers =
            Interval::between(first.into(), i128::from(first) + i128::from(last.wrapping_sub(first) & low_mask(width)));
        Self::wrapped(numbers, width).expect("it holds its first value")
    }

    /// Bounds and bits that hold of all the values, found faster than by joins. `None` if there are none.
    pub fn hull(values: impl Iterator<Item = u64>, width: u32) -> Option<Self> {
        let mut bits = Bits { zeros: u64::MAX, ones: u64::MAX };
        let mut views = [Interval::between(i128::MAX, i128::MIN); 2];
        for value in values {
            bits = bits.join(Bits::of(value, u64::MAX));
            for (view, sign) in views.iter_mut().zip([Unsigned, Signed]) {
                let number = sign.read(value, width);
                (view.low, view.high) = (view.low.min(number), view.high.max(number));
            }
        }
        Self::reduced(bits, views[0], views[1], width)
    }

    pub(super) fn wrapped(numbers: Interval, width: u32) -> Option<Self> {
        Self::reduced(Bits::UNKNOWN, Unsigned.fit(numbers, width, true), Signed.fit(numbers, width, true), width)
    }

    pub fn width(&self) -> u32 {
        self.width
    }

    pub fn bits(&self) -> Bits {
        self.bits
    }

    pub fn view(&self, sign: Sign) -> Interval {
        let (low, high) = match sign {
            Unsigned => (self.unsigned.0.into(), self.unsigned.1.into()),
            Signed => (self.signed.0.into(), self.signed.1.into()),
        };
        Interval { low, high, congruence: self.congruences[sign as usize] }
    }

    pub fn as_constant(&self) -> Option<u64> {
        (self.unsigned.0 == self.unsigned.1).then_some(self.unsigned.0)
    }

    pub fn is_full(&self) -> bool {
        *self == Self::full(self.width)
    }

    pub fn is_non_negative(&self) -> bool {
        self.signed.0 >= 0
    }

    pub fn contains(&self, value: u64) -> bool {
        (value & self.bits.zeros) | (!value & self.bits.ones) == 0
            && [Unsigned, Signed].into_iter().all(|sign| self.view(sign).contains(sign.read(value, self.width)))
    }

    /// All the values, if looking through `most` candidates finds them.
    pub fn values(&self, most: u64) -> Option<Vec<u64>> {
        let (mask, unknown) = (low_mask(self.width), !self.bits.known() & low_mask(self.width));
        let narrow =
            [Unsigned, Signed].map(|sign| self.view(sign)).into_iter().find(|view| view.high - view.low < most.into());
        let mut candidates: Vec<_> = match narrow {
            Some(view) => (view.low..=view.high).map(|number| number as u64 & mask).collect(),
            None if unknown.count_ones() <= most.ilog2() => {
                let subsets =
                    std::iter::successors(Some(unknown), |&subset| subset.checked_sub(1).map(|less| less & unknown));
                subsets.map(|subset| subset | self.bits.ones).collect()
            }
            None => return None,
        };
        candidates.retain(|&value| self.contains(value));
        Some(candidates)
    }

    /// Lets each part sharpen the others. The intervals must lie within the type.
    pub(super) fn reduced(bits: Bits, unsigned: Interval, signed: Interval, width: u32) -> Option<Self> {
        let (mask, bits) = (low_mask(width), bits.within(low_mask(width)));
        if unsigned.is_empty() || signed.is_empty() || bits.zeros & bits.ones != 0 {
            return None;
        }
        // Among the values of one sign, both readings have the same order. So work on each half, as unsigned.
        let (sign_bit, step) = ((mask >> 1) + 1, low_mask(bits.known_low()));
        let half = |sign: u64, low: i128, high: i128| {
            let (least, greatest) = (bits.ones | sign, !bits.zeros & mask & (sign | mask >> 1));
            let low = (low as u64 & mask).max(unsigned.low as u64).max(least);
            let high = (high as u64 & mask).min(unsigned.high as u64).min(greatest);
            let (up, down) = (bits.ones.wrapping_sub(low) & step, high.wrapping_sub(bits.ones) & step);
            let (low, high) = (low.checked_add(up)?, high.checked_sub(down)?);
            if unsigned.congruence.modulus == 1 && signed.congruence.modulus == 1 {
                return (low <= high).then_some((low, high, Congruence::ANY));
            }
            let congruence = unsigned.congruence.meet(signed.congruence.shifted(2 * i128::from(sign)))?;
            let tight = Interval { low: low.into(), high: high.into(), congruence }.tightened();
            (!tight.is_empty()).then_some((tight.low as u64, tight.high as u64, congruence))
        };
        let lower = if signed.high >= 0 { half(0, signed.low.max(0), signed.high) } else { None };
        let upper = if signed.low < 0 { half(sign_bit, signed.low, signed.high.min(-1)) } else { None };
        let (first, last) = (lower.or(upper)?, upper.or(lower)?);
        let congruences = match (lower, upper) {
            (Some(_), Some(_)) => [unsigned.congruence, signed.congruence],
            (Some(_), None) => [first.2; 2],
            _ => [first.2, first.2.shifted(-2 * i128::from(sign_bit))],
        };
        let (low, high) = (first.0, last.1);
        if low == high {
            return ((low & bits.zeros) | (!low & bits.ones) == 0).then(|| Self::constant(low, width));
        }
        let bits = bits.meet(Bits::of(low, mask & !low_mask(64 - (low ^ high).leading_zeros())));
        let signed = (Signed.read(last.0, width) as i64, Signed.read(first.1, width) as i64);
        (bits.zeros & bits.ones == 0).then_some(Self { bits, unsigned: (low, high), signed, congruences, width })
    }

    pub fn meet(&self, other: &Self) -> Option<Self> {
        self.restricted(other.bits, other.view(Unsigned), other.view(Signed))
    }

    pub(super) fn restricted(&self, bits: Bits, unsigned: Interval, signed: Interval) -> Option<Self> {
        let meet = |ours: Interval, theirs: Interval| {
            Some(Interval {
                congruence: ours.congruence.meet(theirs.congruence)?,
                ..ours.clamped(theirs.low, theirs.high)
            })
        };
        Self::reduced(
            self.bits.meet(bits),
            meet(self.view(Unsigned), unsigned)?,
            meet(self.view(Signed), signed)?,
            self.width,
        )
    }

    /// Keeps the values that lie in `numbers` when read one way.
    pub(super) fn within(&self, sign: Sign, numbers: Interval) -> Option<Self> {
        match sign {
            Unsigned => self.restricted(Bits::UNKNOWN, numbers, Signed.limits(self.width)),
            Signed => self.restricted(Bits::UNKNOWN, Unsigned.limits(self.width), numbers),
        }
    }

    pub fn join(&self, other: &Self) -> Self {
        let [unsigned, signed] = [Unsigned, Signed].map(|sign| self.view(sign).join(other.view(sign)));
        Self {
            bits: self.bits.join(other.bits),
            unsigned: (unsigned.low as u64, unsigned.high as u64),
            signed: (signed.low as i64, signed.high as i64),
            congruences: [unsigned.congruence, signed.congruence],
            width: self.width,
        }
    }

    /// Takes each bound that has moved since `before` on to the next threshold, or else to the end of the type.
    pub fn widened(&self, before: &Self, thresholds: &[u64]) -> Self {
        let [unsigned, signed] = [Unsigned, Signed].map(|sign| {
            let (old, mut new, limits) = (before.view(sign), self.view(sign), sign.limits(self.width));
            let stops = || thresholds.iter().map(|&threshold| sign.read(threshold & low_mask(self.width), self.width));
            if new.low < old.low {
                new.low = stops().filter(|&stop| stop <= new.low).max().unwrap_or(limits.low);
            }
            if new.high > old.high {
                new.high = stops().filter(|&stop| stop >= new.high).min().unwrap_or(limits.high);
            }
            new
        });
        // The leading bits only repeat the bounds, and would pull them back.
        let unknown = !self.bits.known() & low_mask(self.width);
        let bits = self.bits.within(low_mask(64 - unknown.leading_zeros()));
        Self::reduced(bits, unsigned, signed, self.width).map_or(*self, |wider| wider.join(self))
    }
}

impl fmt::Display for Int {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let length = |sign| self.view(sign).high - self.view(sign).low;
        let sign = if self.width > 1 && length(Signed) <= length(Unsigned) { Signed } else { Unsigned };
        let view = self.view(sign);
        if view.low == view.high {
            return write!(out, "{}", view.low);
        }
        write!(out, "in [{}, {}]", view.low, view.high)?;
        let spread = low_mask(64 - (self.unsigned.0 ^ self.unsigned.1).leading_zeros());
        for (mask, state) in [(self.bits.zeros & spread, "clear"), (self.bits.ones & spread, "set")] {
            if mask != 0 {
                write!(out, " with bits {mask:#x} {state}")?;
            }
        }
        match self.congruences.iter().find(|congruence| congruence.modulus > 1) {
            Some(Congruence { modulus, remainder }) => write!(out, " and {remainder} modulo {modulus}"),
            None => Ok(()),
        }
    }
}
