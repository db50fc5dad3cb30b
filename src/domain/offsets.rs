//! Where in an object a pointer may point, and which pointer-sized slots an access there may touch.

/// The offsets from `low` to `high` that differ from `member` by a multiple of `step`. A step of zero means only one.
///
/// So `&array[i].second`, in ten structs of three pointers, has the offsets from 8 to 224 that are 8 modulo 24.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Offsets {
    low: i64,
    high: i64,
    step: u64,
    member: i64,
}

/// What becomes of a sum or a product that does not fit an address.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Overflow {
    /// As under `inbounds`. Such an offset need not be in the set.
    IsPoison,
    Wraps,
}

/// What one step of pointer arithmetic adds.
#[derive(Clone, Copy)]
pub struct Shift {
    pub by: Offsets,
    pub overflow: Overflow,
}

impl Shift {
    pub const ANY: Self = Self { by: Offsets::ANY, overflow: Overflow::Wraps };
}

/// The size of an object, or the length of an access. An unknown one is greater than any other.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Extent {
    Bytes(u64),
    Unknown,
}

impl From<Option<u64>> for Extent {
    fn from(bytes: Option<u64>) -> Self {
        bytes.map_or(Self::Unknown, Self::Bytes)
    }
}

impl Extent {
    pub fn is_multiple_of(self, unit: u64) -> bool {
        matches!(self, Self::Bytes(bytes) if bytes.is_multiple_of(unit))
    }

    fn at_most_far(self) -> i64 {
        match self {
            Self::Bytes(bytes) => bytes.min(FAR as u64) as i64,
            Self::Unknown => FAR,
        }
    }
}

/// A bound this far from zero stands for no bound at all.
const FAR: i64 = 1 << 30;
/// Addresses wrap at a power of two, so only such a factor of a step survives that.
const WRAPPING_STEP: u64 = 1 << 30;

/// One bit a slot. In a larger object, slots that are 128 apart share a bit.
pub type Slots = u128;

/// The slots from `first` to `last`.
fn run_of_slots(first: i64, last: i64) -> Slots {
    let bits = i64::from(Slots::BITS);
    let count = (last - first + 1).min(bits);
    let run = Slots::MAX.checked_shr(Slots::BITS - count as u32).unwrap_or(0);
    run.rotate_left((first % bits) as u32)
}

fn gcd(a: u64, b: u64) -> u64 {
    super::gcd(a.into(), b.into()) as u64
}

impl Offsets {
    pub const ZERO: Self = Self { low: 0, high: 0, step: 0, member: 0 };
    pub const ANY: Self = Self { low: -FAR, high: FAR, step: 1, member: 0 };

    pub fn exactly(offset: u64) -> Self {
        Self::multiples(1, offset.into(), offset.into(), Overflow::IsPoison)
    }

    /// `scale` times any number from `low` to `high`.
    pub fn multiples(scale: u64, low: i128, high: i128, overflow: Overflow) -> Self {
        let first = low.saturating_mul(scale.into());
        let last = high.saturating_mul(scale.into());
        let is_near = first > i128::from(-FAR) && last < FAR.into();
        if is_near && low == high {
            let only = first as i64;
            return Self { low: only, high: only, step: 0, member: only };
        }
        let clamp = |bound: i128| bound.clamp((-FAR).into(), FAR.into()) as i64;
        Self { low: clamp(first), high: clamp(last), step: scale, member: 0 }.normalised(overflow)
    }

    /// Brings `member` below `step`, and the bounds within [`FAR`]. A set that reaches that far may have overflowed.
    fn normalised(self, overflow: Overflow) -> Self {
        let is_near = self.low > -FAR && self.high < FAR;
        let may_have_wrapped = !is_near && overflow == Overflow::Wraps;
        let step = if may_have_wrapped { gcd(self.step, WRAPPING_STEP) } else { self.step };
        let member = if step == 0 { self.member } else { i128::from(self.member).rem_euclid(step.into()) as i64 };
        if is_near {
            Self { step, member, ..self }
        } else if step == 0 || step > WRAPPING_STEP {
            Self::ANY
        } else if may_have_wrapped {
            Self { low: -FAR, high: FAR, step, member }
        } else {
            Self { low: self.low.clamp(-FAR, FAR - 1), high: self.high.clamp(1 - FAR, FAR), step, member }
        }
    }

    pub fn plus(self, other: Self, overflow: Overflow) -> Self {
        let low = if self.low.min(other.low) <= -FAR { -FAR } else { self.low + other.low };
        let high = if self.high.max(other.high) >= FAR { FAR } else { self.high + other.high };
        Self { low, high, step: gcd(self.step, other.step), member: self.member + other.member }.normalised(overflow)
    }

    pub fn shifted(self, shift: Shift) -> Self {
        self.plus(shift.by, shift.overflow)
    }

    pub fn join(self, other: Self) -> Self {
        let step = gcd(gcd(self.step, other.step), self.member.abs_diff(other.member));
        let hull = Self { low: self.low.min(other.low), high: self.high.max(other.high), step, member: self.member };
        // A join computes no new offset, so nothing wraps.
        hull.normalised(Overflow::IsPoison)
    }

    /// Gives up each bound that has moved.
    pub fn widened(self, before: Self) -> Self {
        Self {
            low: if self.low < before.low { -FAR } else { self.low },
            high: if self.high > before.high { FAR } else { self.high },
            ..self
        }
    }

    pub fn as_constant(self) -> Option<i64> {
        (self.step == 0).then_some(self.member)
    }

    /// No offset is less. `None` if there is no bound.
    pub fn least(self) -> Option<i64> {
        (self.low > -FAR).then_some(self.low)
    }

    /// No offset is greater. `None` if there is no bound.
    pub fn greatest(self) -> Option<i64> {
        (self.high < FAR).then_some(self.high)
    }

    /// Those in a range that is near zero, in order.
    pub fn within(self, range: std::ops::Range<i64>) -> impl Iterator<Item = i64> + Clone {
        let (low, step) = (self.low.max(range.start), self.step.max(1) as i64);
        let first = low + (self.member - low).rem_euclid(step);
        (first..=self.high.min(range.end - 1)).step_by(step as usize)
    }

    pub fn is_aligned(self, to: u64) -> bool {
        self.step.is_multiple_of(to) && self.member.rem_euclid(to as i64) == 0
    }

    /// The slots, of `width` bytes each, that an access of `length` from here touches, in an object of `size`. An
    /// access outside its object is undefined, so offsets there are left out.
    pub fn slots(self, length: Extent, size: Extent, width: u64) -> Slots {
        let length = length.at_most_far();
        let size = size.at_most_far();
        if length == 0 {
            return 0;
        }
        if size == FAR && self.high >= FAR {
            return Slots::MAX;
        }
        let step = self.step.max(1) as i64;
        let low = self.low.max(0);
        let first = low + (self.member - low).rem_euclid(step);
        let last = self.high.min(size - 1);
        if first <= last && step <= length.max(width as i64) {
            // No slot lies between two accesses.
            let last_start = last - (last - first) % step;
            return run_of_slots(first / width as i64, ((last_start + length).min(size) - 1) / width as i64);
        }
        // After this many starts, the pattern has repeated.
        let wrap = u64::from(Slots::BITS) * width;
        let period = (wrap / gcd(wrap, step as u64)) as usize;
        let mut slots: Slots = 0;
        for start in (first..=last).step_by(step as usize).take(period) {
            let last_byte = (start + length).min(size) - 1;
            slots |= run_of_slots(start / width as i64, last_byte / width as i64);
            if slots == Slots::MAX {
                break;
            }
        }
        slots
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::Extent::Bytes;
    use super::*;

    fn overflow() -> impl Strategy<Value = Overflow> {
        prop::sample::select(vec![Overflow::IsPoison, Overflow::Wraps])
    }

    /// A set of offsets, and one of them.
    fn sample() -> impl Strategy<Value = (Offsets, i64)> {
        (0..40u64, -9..40i64, 0..9i64, 0..9i64, any::<bool>()).prop_map(|(scale, count, below, above, is_open)| {
            let high = if is_open { i64::MAX } else { count + above };
            (Offsets::multiples(scale, (count - below).into(), high.into(), Overflow::IsPoison), count * scale as i64)
        })
    }

    /// Like [`sample`], with numbers about each bound, and about where addresses wrap.
    fn far_sample(overflow: Overflow) -> impl Strategy<Value = (Offsets, i128)> {
        let near = |bases: Vec<i128>| (prop::sample::select(bases), -2..3i128).prop_map(|(base, by)| base + by);
        let scales = prop::sample::select(vec![1, 8, 24, 1 << 29, 3 << 29, 1 << 30, 1 << 31, 3 << 40]);
        let counts = vec![0, 1 << 27, -(1 << 27), 1 << 30, -(1 << 30), (1 << 64) / 24, -(1 << 64) / 24, 1 << 61];
        (scales, near(counts), prop::sample::select(vec![0, 1, 1 << 62]), prop::sample::select(vec![0, 1, 1 << 62]))
            .prop_map(move |(scale, count, below, above)| {
                (Offsets::multiples(scale, count - below, count + above, overflow), count * i128::from(scale))
            })
    }

    fn holds(set: Offsets, offset: i64) -> bool {
        let is_in_step = (i128::from(offset) - i128::from(set.member)).unsigned_abs().is_multiple_of(set.step.into());
        is_in_step && (set.low <= -FAR || set.low <= offset) && (set.high >= FAR || offset <= set.high)
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 20_000, ..crate::domain::seeded() })]

        #[test]
        fn far_offsets_stay_in_their_sets(
            (overflow, (a, x), (b, y)) in overflow().prop_flat_map(|it| (Just(it), far_sample(it), far_sample(it)))
        ) {
            for (set, exact) in [(a, x), (a.plus(b, overflow), x + y), (a.join(b), y), (b.join(a).widened(b), x)] {
                // Without wrapping, an offset that does not fit is poison.
                if overflow == Overflow::Wraps || [x, y, exact].into_iter().all(|offset| i64::try_from(offset).is_ok()) {
                    let offset = exact as i64;
                    prop_assert!(holds(set, offset), "{set:?} lacks {offset}");
                    prop_assert!(offset < 0 || set.slots(Bytes(8), Extent::Unknown, 8) >> (offset / 8 % 128) & 1 == 1);
                }
            }
        }
    }

    proptest! {
        #![proptest_config(crate::domain::seeded())]

        #[test]
        fn every_byte_of_an_access_is_in_a_slot_that_it_names(
            (a, x) in sample(), (b, y) in sample(), length in 1..20i64, size in 1..3000i64, overflow in overflow()
        ) {
            for (set, start) in [(a.plus(b, overflow), x + y), (a.join(b), x), (b.join(a).widened(b), x)] {
                prop_assert!(!set.is_aligned(8) || start % 8 == 0);
                if start >= 0 && start + length <= size {
                    let slots = set.slots(Bytes(length as u64), Bytes(size as u64), 8);
                    prop_assert!((start..start + length).all(|byte| slots >> (byte / 8 % 128) & 1 == 1));
                }
            }
        }
    }

    proptest! {
        #![proptest_config(crate::domain::seeded())]

        #[test]
        fn an_access_names_no_slot_that_it_cannot_touch((set, _) in sample(), length in 1..20i64, size in 1..3000i64) {
            let mut touched: Slots = 0;
            for start in (0..size).filter(|&start| holds(set, start)) {
                for byte in start..size.min(start + length) {
                    touched |= 1 << (byte / 8 % 128);
                }
            }
            prop_assert_eq!(set.slots(Bytes(length as u64), Bytes(size as u64), 8), touched);
        }
    }

    #[test]
    fn a_field_of_an_array_of_structs_touches_no_other() {
        let field = Offsets::multiples(24, i64::MIN.into(), i64::MAX.into(), Overflow::IsPoison)
            .plus(Offsets::exactly(8), Overflow::IsPoison);
        assert_eq!(field.slots(Bytes(8), Bytes(72), 8), 0b010_010_010);
    }
}
