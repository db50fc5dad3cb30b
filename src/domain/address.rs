//! What is known of a pointer's address: whether it can be null, and its low bits.

use super::int::{Bits, Int, Predicate, low_mask};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Address {
    pub is_non_null: bool,
    /// How many low bits are known, and what they are.
    known: u8,
    low_bits: u16,
}

impl Address {
    pub const ANY: Self = Self { is_non_null: false, known: 0, low_bits: 0 };

    pub fn new(bits: Bits, is_non_null: bool) -> Self {
        let known = bits.known_low().min(u16::BITS);
        let low_bits = (bits.ones & low_mask(known)) as u16;
        Self { is_non_null: is_non_null || low_bits != 0, known: known as u8, low_bits }
    }

    pub fn bits(self) -> Bits {
        Bits::of(self.low_bits.into(), low_mask(self.known.into()))
    }

    pub fn alignment(self) -> u64 {
        1 << self.low_bits.trailing_zeros().min(self.known.into())
    }

    pub fn of_int(int: &Int) -> Self {
        Self::new(int.bits(), !int.contains(0))
    }

    /// For a width that holds the whole address.
    pub fn as_int(self, width: u32) -> Option<Int> {
        let int = Int::with_bits(self.bits(), width)?;
        if self.is_non_null { int.such_that(Predicate::Ne, &Int::constant(0, width)) } else { Some(int) }
    }

    pub fn join(self, other: Self) -> Self {
        Self::new(self.bits().join(other.bits()), self.is_non_null && other.is_non_null)
    }

    pub fn meet(self, other: Self) -> Option<Self> {
        let bits = self.bits().meet(other.bits());
        (bits.zeros & bits.ones == 0).then(|| Self::new(bits, self.is_non_null || other.is_non_null))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn contains(address: Address, value: u64) -> bool {
        address.as_int(3).is_some_and(|int| int.contains(value))
    }

    #[test]
    fn join_and_meet_keep_what_they_must() {
        let all: Vec<_> =
            (0..64u64).map(|n| Address::new(Bits::of(n, low_mask((n >> 3 & 3) as u32)), n >= 32)).collect();
        for (&a, &b) in all.iter().flat_map(|a| all.iter().map(move |b| (a, b))) {
            for value in 0..8 {
                assert!(!contains(a, value) || (contains(a.join(b), value) && value % a.alignment() == 0));
                assert_eq!(
                    a.meet(b).is_some_and(|both| contains(both, value)),
                    contains(a, value) && contains(b, value)
                );
            }
        }
    }

    #[test]
    fn an_integer_keeps_its_values_as_an_address() {
        for (a, b) in (0..64).map(|both| (both / 8, both % 8)) {
            let address = Address::of_int(&Int::constant(a, 3).join(&Int::constant(b, 3)));
            assert!(contains(address, a) && contains(address, b));
            assert_eq!(address.is_non_null, a != 0 && b != 0);
        }
    }
}
