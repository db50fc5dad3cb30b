//! Bits that are known to be zero or one. Those above a value's width are neither.

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Bits {
    pub zeros: u64,
    pub ones: u64,
}

/// The lowest `count` bits.
pub fn low_mask(count: u32) -> u64 {
    u64::MAX.checked_shr(64 - count).unwrap_or(0)
}

impl Bits {
    pub const UNKNOWN: Self = Self { zeros: 0, ones: 0 };

    /// Knows the bits of `value` that are in `mask`.
    pub fn of(value: u64, mask: u64) -> Self {
        Self { zeros: !value & mask, ones: value & mask }
    }

    pub fn known(self) -> u64 {
        self.zeros | self.ones
    }

    /// How many of the lowest bits are all known.
    pub fn known_low(self) -> u32 {
        self.known().trailing_ones()
    }

    pub fn within(self, mask: u64) -> Self {
        Self { zeros: self.zeros & mask, ones: self.ones & mask }
    }

    pub fn meet(self, other: Self) -> Self {
        Self { zeros: self.zeros | other.zeros, ones: self.ones | other.ones }
    }

    pub fn join(self, other: Self) -> Self {
        Self { zeros: self.zeros & other.zeros, ones: self.ones & other.ones }
    }

    pub fn inverted(self) -> Self {
        Self { zeros: self.ones, ones: self.zeros }
    }

    /// A carry is known where the least and the greatest possible sum agree on it.
    pub fn plus(self, other: Self, carry: u64) -> Self {
        let least = self.ones.wrapping_add(other.ones).wrapping_add(carry);
        let greatest = (!self.zeros).wrapping_add(!other.zeros).wrapping_add(carry);
        let (least_carries, greatest_carries) = (least ^ self.ones ^ other.ones, greatest ^ self.zeros ^ other.zeros);
        Self::of(least, self.known() & other.known() & !(least_carries ^ greatest_carries))
    }

    /// One factor's unknown bits reach the product only above the other's trailing zeros.
    pub fn times(self, other: Self) -> Self {
        let count =
            (self.known_low() + other.zeros.trailing_ones()).min(other.known_low() + self.zeros.trailing_ones());
        Self::of(self.ones.wrapping_mul(other.ones), low_mask(count.min(64)))
    }
}
