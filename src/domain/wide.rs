//! The range of an integer of 65 to 128 bits. It takes no flags into account, and so never finds a value to be poison.

use std::fmt;

use super::int::Sign::{self, Signed, Unsigned};
use super::int::{Binary, Int, Predicate, low_mask};

/// From `first` up to `last`, wrapping if need be. Each is kept as two words, which need less alignment.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Wide {
    first: [u64; 2],
    last: [u64; 2],
    width: u32,
}

fn words(number: u128) -> [u64; 2] {
    [number as u64, (number >> 64) as u64]
}

fn number([low, high]: [u64; 2]) -> u128 {
    u128::from(high) << 64 | u128::from(low)
}

fn mask(width: u32) -> u128 {
    u128::MAX >> (128 - width)
}

/// The least and the greatest of what an operation gives at the corners. `None` if one does not fit.
fn corners<T: Ord + Copy>(a: [T; 2], b: [T; 2], operation: impl Fn(T, T) -> Option<T>) -> Option<[T; 2]> {
    let all = [operation(a[0], b[0])?, operation(a[0], b[1])?, operation(a[1], b[0])?, operation(a[1], b[1])?];
    Some([all.into_iter().min()?, all.into_iter().max()?])
}

impl Wide {
    pub fn range(first: u128, last: u128, width: u32) -> Self {
        let is_full = last.wrapping_sub(first) & mask(width) == mask(width);
        let (first, last) = if is_full { (0, mask(width)) } else { (first & mask(width), last & mask(width)) };
        Self { first: words(first), last: words(last), width }
    }

    pub fn full(width: u32) -> Self {
        Self::range(0, u128::MAX, width)
    }

    pub fn ends(&self) -> [u128; 2] {
        [number(self.first), number(self.last)]
    }

    /// One less than the number of its values.
    fn spread(&self) -> u128 {
        number(self.last).wrapping_sub(number(self.first)) & mask(self.width)
    }

    pub fn is_full(&self) -> bool {
        self.spread() == mask(self.width)
    }

    pub fn as_constant(&self) -> Option<u128> {
        (self.first == self.last).then_some(number(self.first))
    }

    /// What turns a reading's order into the unsigned one.
    fn bias(&self, sign: Sign) -> u128 {
        if sign == Signed { 1 << (self.width - 1) } else { 0 }
    }

    /// How far the least and the greatest value lie above the least of the type, in one reading.
    fn places(&self, sign: Sign) -> [u128; 2] {
        let [first, last] = self.ends().map(|end| end ^ self.bias(sign));
        if first <= last { [first, last] } else { [0, mask(self.width)] }
    }

    fn at_places(&self, sign: Sign, [low, high]: [u128; 2]) -> Self {
        Self::range(low ^ self.bias(sign), high ^ self.bias(sign), self.width)
    }

    fn signed(&self) -> [i128; 2] {
        self.places(Signed).map(|place| place.wrapping_sub(self.bias(Signed)) as i128)
    }

    /// What mathematical results become in this type.
    fn wrapped(&self, bounds: Option<[u128; 2]>) -> Self {
        let fitting = bounds.filter(|[low, high]| high.wrapping_sub(*low) <= mask(self.width));
        fitting.map_or(Self::full(self.width), |[low, high]| Self::range(low, high, self.width))
    }

    fn wrapped_signed(&self, bounds: Option<[i128; 2]>) -> Self {
        self.wrapped(bounds.map(|bounds| bounds.map(|bound| bound as u128)))
    }

    fn shorter(self, other: Self) -> Self {
        if self.spread() <= other.spread() { self } else { other }
    }

    pub fn join(&self, other: &Self) -> Self {
        let [unsigned, signed] = [Unsigned, Signed].map(|sign| {
            let (a, b) = (self.places(sign), other.places(sign));
            self.at_places(sign, [a[0].min(b[0]), a[1].max(b[1])])
        });
        unsigned.shorter(signed)
    }

    /// Some range with all the values of both, and no longer than this. `None` if they evidently share none.
    pub fn meet(&self, other: &Self) -> Option<Self> {
        let mut both = *self;
        for sign in [Unsigned, Signed] {
            let (a, b) = (self.places(sign), other.places(sign));
            let [low, high] = [a[0].max(b[0]), a[1].min(b[1])];
            both = both.shorter((low <= high).then(|| self.at_places(sign, [low, high]))?);
        }
        Some(both)
    }

    /// The values that compare so with some member of `other`.
    pub fn such_that(&self, predicate: Predicate, other: &Self) -> Option<Self> {
        use Predicate::*;
        let sign = predicate.sign();
        let ([low, high], top) = (other.places(sign), mask(self.width));
        let allowed = match predicate {
            Eq => return self.meet(other),
            Ne => return (self.as_constant().is_none() || self != other).then_some(*self),
            Ugt | Sgt => [(low < top).then(|| low + 1)?, top],
            Uge | Sge => [low, top],
            Ult | Slt => [0, high.checked_sub(1)?],
            Ule | Sle => [0, high],
        };
        self.meet(&self.at_places(sign, allowed))
    }

    /// The answer, if it is always the same.
    pub fn compare(&self, predicate: Predicate, other: &Self) -> Option<bool> {
        [false, true]
            .into_iter()
            .find(|&answer| self.such_that(if answer { predicate.negated() } else { predicate }, other).is_none())
    }

    pub fn binary(&self, operation: Binary, other: &Self) -> Self {
        let (a, b) = (self.places(Unsigned), other.places(Unsigned));
        let in_both =
            |unsigned: fn(u128, u128) -> Option<u128>, signed: fn(i128, i128) -> Option<i128>, other: &Self| {
                let by_sign = self.wrapped_signed(corners(self.signed(), other.signed(), signed));
                self.wrapped(corners(a, other.places(Unsigned), unsigned)).shorter(by_sign)
            };
        let shifts_within = b[1] < self.width.into();
        match operation {
            Binary::Add | Binary::Sub => {
                let step = if operation == Binary::Add { other.ends()[0] } else { other.ends()[1].wrapping_neg() };
                let first = self.ends()[0].wrapping_add(step);
                self.wrapped(
                    self.spread().checked_add(other.spread()).map(|spread| [first, first.wrapping_add(spread)]),
                )
            }
            Binary::Mul => in_both(u128::checked_mul, i128::checked_mul, other),
            Binary::Shl if shifts_within => self.binary(Binary::Mul, &Self::range(1 << b[0], 1 << b[1], self.width)),
            Binary::Shr(Unsigned) if shifts_within => self.wrapped(corners(a, b, |a, by| Some(a >> by))),
            Binary::Shr(Signed) if shifts_within => {
                self.wrapped_signed(corners(self.signed(), b.map(|by| by as i128), |a, by| Some(a >> by)))
            }
            // To divide by zero is undefined.
            Binary::Div(Unsigned) => self.wrapped(corners(a, b, |a, by| Some(a / by.max(1)))),
            Binary::Rem(Unsigned) => self.wrapped(Some([0, a[1].min(b[1].wrapping_sub(1))])),
            Binary::And => self.wrapped(Some([0, a[1].min(b[1])])),
            Binary::Or | Binary::Xor => self.wrapped(Some([0, u128::MAX >> (a[1] | b[1] | 1).leading_zeros()])),
            Binary::Min(sign) | Binary::Max(sign) => {
                let pick = if operation == Binary::Min(sign) { u128::min } else { u128::max };
                let (a, b) = (self.places(sign), other.places(sign));
                self.at_places(sign, [pick(a[0], b[0]), pick(a[1], b[1])])
            }
            _ => Self::full(self.width),
        }
    }

    pub fn extension_of(int: &Int, sign: Sign, width: u32) -> Self {
        let view = int.view(sign);
        Self::range(view.low as u128, view.high as u128, width)
    }

    /// Extends it in one reading, or truncates it.
    pub fn resized(&self, sign: Sign, width: u32) -> Self {
        let bounds = self.places(sign).map(|place| place.wrapping_sub(self.bias(sign)));
        let [first, last] = self.ends();
        let truncated = [first, first.wrapping_add(last.wrapping_sub(first) & mask(self.width))];
        Self::full(width).wrapped(Some(if width < self.width { truncated } else { bounds }))
    }

    /// For a width of at most 64 bits.
    pub fn truncated(&self, width: u32) -> Int {
        if self.spread() >= low_mask(width).into() {
            return Int::full(width);
        }
        let [first, last] = self.ends().map(|end| end as u64 & low_mask(width));
        Int::wrapping_range(first, last, width)
    }
}

impl fmt::Display for Wide {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.ends(), self.signed()) {
            ([first, last], _) if first <= last => write!(out, "in [{first}, {last}]"),
            (_, [low, high]) => write!(out, "in [{low}, {high}]"),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn contains(range: Wide, value: u128) -> bool {
        value.wrapping_sub(range.ends()[0]) & mask(range.width) <= range.spread()
    }

    fn signed(value: u128, width: u32) -> i128 {
        (value << (128 - width)) as i128 >> (128 - width)
    }

    /// Small numbers, and those next to a power of two, are where ranges go wrong.
    fn numbers() -> impl Strategy<Value = u128> {
        let near = (0..129u32, -3..4i128).prop_map(|(bit, by)| 1u128.unbounded_shl(bit).wrapping_add_signed(by));
        prop_oneof![near, 0..130u128, (any::<u128>(), 0..128u32).prop_map(|(bits, by)| bits >> by)]
    }

    /// A range, and one of its values.
    fn member([first, spread, place]: [u128; 3], width: u32) -> (Wide, u128) {
        let spread = spread & mask(width);
        (Wide::range(first, first.wrapping_add(spread), width), first.wrapping_add(place.min(spread)) & mask(width))
    }

    fn results(a: u128, b: u128, width: u32) -> Vec<(Binary, Option<u128>)> {
        let (by, left, right) = ((b < width.into()).then_some(b), signed(a, width), signed(b, width));
        vec![
            (Binary::Add, Some(a.wrapping_add(b))),
            (Binary::Sub, Some(a.wrapping_sub(b))),
            (Binary::Mul, Some(a.wrapping_mul(b))),
            (Binary::Shl, by.map(|by| a << by)),
            (Binary::Shr(Unsigned), by.map(|by| a >> by)),
            (Binary::Shr(Signed), by.map(|by| (left >> by) as u128)),
            (Binary::Div(Unsigned), a.checked_div(b)),
            (Binary::Rem(Unsigned), a.checked_rem(b)),
            (Binary::And, Some(a & b)),
            (Binary::Or, Some(a | b)),
            (Binary::Xor, Some(a ^ b)),
            (Binary::Min(Unsigned), Some(a.min(b))),
            (Binary::Max(Signed), Some(left.max(right) as u128)),
        ]
    }

    proptest! {
        #![proptest_config(crate::domain::seeded())]

        #[test]
        fn no_operation_loses_a_value(
            left in prop::array::uniform3(numbers()),
            right in prop::array::uniform3(numbers()),
            width in prop::sample::select(&[65u32, 96, 127, 128][..]),
        ) {
            let ((left, a), (right, b)) = (member(left, width), member(right, width));
            for (operation, result) in results(a, b, width) {
                prop_assert!(result.is_none_or(|result| contains(left.binary(operation, &right), result)), "{operation:?}");
            }
            prop_assert!(contains(left.join(&right), a) && contains(left.join(&right), b));
            prop_assert!(!contains(right, a) || left.meet(&right).is_some_and(|both| contains(both, a)));

            let (sa, sb) = (signed(a, width), signed(b, width));
            use Predicate::*;
            for (predicate, holds) in [(Eq, a == b), (Ult, a < b), (Ule, a <= b), (Slt, sa < sb), (Sle, sa <= sb)] {
                let true_one = if holds { predicate } else { predicate.negated() };
                prop_assert!(left.such_that(true_one, &right).is_some_and(|rest| contains(rest, a)));
                prop_assert_ne!(left.compare(predicate, &right), Some(!holds));
            }

            for to in [65, 100, 128] {
                prop_assert!(contains(left.resized(Unsigned, to), a) && contains(left.resized(Signed, to), sa as u128));
            }
            for to in [1, 8, 64] {
                let (small, low) = (left.truncated(to), a as u64 & low_mask(to));
                prop_assert!(small.contains(low));
                for sign in [Unsigned, Signed] {
                    prop_assert!(contains(Wide::extension_of(&small, sign, width), sign.read(low, to) as u128));
                }
            }
        }
    }
}
