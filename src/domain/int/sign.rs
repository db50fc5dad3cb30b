//! The two ways to read the bits of an integer.

use super::bits::low_mask;
use super::interval::Interval;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Sign {
    Unsigned,
    Signed,
}
use Sign::{Signed, Unsigned};

impl Sign {
    pub fn other(self) -> Self {
        if self == Signed { Unsigned } else { Signed }
    }

    /// Every value of a type.
    pub fn limits(self, width: u32) -> Interval {
        let mask = low_mask(width);
        match self {
            Unsigned => Interval::between(0, mask.into()),
            Signed => Interval::between(i128::from(!(mask >> 1) as i64), (mask >> 1).into()),
        }
    }

    pub fn read(self, value: u64, width: u32) -> i128 {
        match self {
            Unsigned => value.into(),
            Signed => ((value << (64 - width)) as i64 >> (64 - width)).into(),
        }
    }

    /// What becomes of mathematical results in a type. A modulus survives only if they all wrap alike.
    pub(super) fn fit(self, results: Interval, width: u32, may_wrap: bool) -> Interval {
        let limits = self.limits(width);
        if !may_wrap || results.is_empty() {
            return results.clamped(limits.low, limits.high);
        }
        let [first, last] = [results.low, results.high].map(|bound| (bound - limits.low) >> width);
        if first == last { results.shifted(-(first << width)) } else { limits }
    }
}
