//! Where in an object a pointer may point, and which pointer-sized slots an access there may touch.

/// The offsets from `low` to `high` that differ from `member` by a multiple of `step`. A step of zero means only one.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Offsets {
    low: i64,
    high: i64,
    step: u64,
    member: i64,
}

/// Bounds past this stand for no bound at all.
const FAR: i64 = 1 << 30;
/// Addresses wrap at a power of two, so only such a factor of a step survives that.
const WRAPPING_STEP: u64 = 1 << 30;

/// One bit a slot. In a larger object, slots that are 128 apart share a bit.
pub type Slots = u128;

fn gcd(a: u64, b: u64) -> u64 {
    super::gcd(a.into(), b.into()) as u64
}

impl Offsets {
    pub const ZERO: Self = Self { low: 0, high: 0, step: 0, member: 0 };
    pub const ANY: Self = Self { low: -FAR, high: FAR, step: 1, member: 0 };

    /// `scale` times any number from `low` to `high`.
    pub fn multiples(scale: u64, low: i128, high: i128, may_wrap: bool) -> Self {
        let [first, last] = [low, high].map(|count| count.saturating_mul(scale.into()));
        let is_near = first > i128::from(-FAR) && last < FAR.into();
        if is_near && low == high {
            return Self { low: first as i64, high: first as i64, step: 0, member: first as i64 };
        }
        let [low, high] = [first, last].map(|bound| bound.clamp((-FAR).into(), FAR.into()) as i64);
        Self { low, high, step: scale, member: 0 }.settled(may_wrap)
    }

    fn settled(self, may_wrap: bool) -> Self {
        let is_near = self.low > -FAR && self.high < FAR;
        let step = if may_wrap && !is_near { gcd(self.step, WRAPPING_STEP) } else { self.step };
        let member = if step == 0 { self.member } else { i128::from(self.member).rem_euclid(step.into()) as i64 };
        match (is_near, may_wrap) {
            (true, _) => Self { step, member, ..self },
            _ if step == 0 || step > WRAPPING_STEP => Self::ANY,
            (_, true) => Self { low: -FAR, high: FAR, step, member },
            _ => Self { low: self.low.clamp(-FAR, FAR - 1), high: self.high.clamp(1 - FAR, FAR), step, member },
        }
    }

    pub fn plus(self, other: Self, may_wrap: bool) -> Self {
        let low = if self.low.min(other.low) <= -FAR { -FAR } else { self.low + other.low };
        let high = if self.high.max(other.high) >= FAR { FAR } else { self.high + other.high };
        Self { low, high, step: gcd(self.step, other.step), member: self.member + other.member }.settled(may_wrap)
    }

    pub fn join(self, other: Self) -> Self {
        let step = gcd(gcd(self.step, other.step), self.member.abs_diff(other.member));
        Self { low: self.low.min(other.low), high: self.high.max(other.high), step, member: self.member }.settled(false)
    }

    /// Gives up each bound that has moved.
    pub fn widened(self, before: Self) -> Self {
        Self {
            low: if self.low < before.low { -FAR } else { self.low },
            high: if self.high > before.high { FAR } else { self.high },
            ..self
        }
    }

    pub fn is_aligned(self, to: u64) -> bool {
        self.step.is_multiple_of(to) && self.member.rem_euclid(to as i64) == 0
    }

    /// The slots, of `width` bytes each, that `length` bytes from here touch, if they lie within `size` bytes.
    pub fn slots(self, length: u64, size: u64, width: u64) -> Slots {
        let (length, size, step) =
            (length.min(FAR as u64) as i64, size.min(FAR as u64) as i64, self.step.max(1) as i64);
        let (low, high) = (self.low.max(0), self.high.min(size - 1));
        if length == 0 || size == FAR && self.high >= FAR {
            return if length == 0 { 0 } else { Slots::MAX };
        }
        let (first, mut slots) = (low + (self.member - low).rem_euclid(step), 0 as Slots);
        // By then the pattern has repeated.
        for start in (first..=high).step_by(step as usize).take(Slots::BITS as usize * width as usize) {
            let (from, to) = (start / width as i64, ((start + length).min(size) - 1) / width as i64);
            let run = Slots::MAX.checked_shr(Slots::BITS - (to - from + 1).min(Slots::BITS.into()) as u32).unwrap_or(0);
            slots |= run.rotate_left((from % i64::from(Slots::BITS)) as u32);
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

    use super::*;

    /// A set of offsets, and one of them.
    fn sample() -> impl Strategy<Value = (Offsets, i64)> {
        (0..40u64, -9..40i64, 0..9i64, 0..9i64, any::<bool>()).prop_map(|(scale, count, below, above, is_open)| {
            let high = if is_open { i64::MAX } else { count + above };
            (Offsets::multiples(scale, (count - below).into(), high.into(), false), count * scale as i64)
        })
    }

    /// Like [`sample`], with numbers about each bound, and about where addresses wrap.
    fn far_sample(may_wrap: bool) -> impl Strategy<Value = (Offsets, i128)> {
        let near = |bases: Vec<i128>| (prop::sample::select(bases), -2..3i128).prop_map(|(base, by)| base + by);
        let scales = prop::sample::select(vec![1, 8, 24, 1 << 29, 3 << 29, 1 << 30, 1 << 31, 3 << 40]);
        let counts = vec![0, 1 << 27, -(1 << 27), 1 << 30, -(1 << 30), (1 << 64) / 24, -(1 << 64) / 24, 1 << 61];
        (scales, near(counts), prop::sample::select(vec![0, 1, 1 << 62]), prop::sample::select(vec![0, 1, 1 << 62]))
            .prop_map(move |(scale, count, below, above)| {
                (Offsets::multiples(scale, count - below, count + above, may_wrap), count * i128::from(scale))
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
            (may_wrap, (a, x), (b, y)) in any::<bool>().prop_flat_map(|wraps| (Just(wraps), far_sample(wraps), far_sample(wraps)))
        ) {
            for (set, exact) in [(a, x), (a.plus(b, may_wrap), x + y), (a.join(b), y), (b.join(a).widened(b), x)] {
                // Without wrapping, an offset that does not fit is poison.
                if may_wrap || [x, y, exact].into_iter().all(|offset| i64::try_from(offset).is_ok()) {
                    let offset = exact as i64;
                    prop_assert!(holds(set, offset), "{set:?} lacks {offset}");
                    prop_assert!(offset < 0 || set.slots(8, u64::MAX, 8) >> (offset / 8 % 128) & 1 == 1);
                }
            }
        }
    }

    proptest! {
        #![proptest_config(crate::domain::seeded())]

        #[test]
        fn every_byte_of_an_access_is_in_a_slot_that_it_names(
            (a, x) in sample(), (b, y) in sample(), length in 1..20i64, size in 1..3000i64, may_wrap in any::<bool>()
        ) {
            for (set, start) in [(a.plus(b, may_wrap), x + y), (a.join(b), x), (b.join(a).widened(b), x)] {
                prop_assert!(!set.is_aligned(8) || start % 8 == 0);
                if start >= 0 && start + length <= size {
                    let slots = set.slots(length as u64, size as u64, 8);
                    prop_assert!((start..start + length).all(|byte| slots >> (byte / 8 % 128) & 1 == 1));
                }
            }
        }
    }

    #[test]
    fn a_field_of_an_array_of_structs_touches_no_other() {
        let field = Offsets::multiples(24, i64::MIN.into(), i64::MAX.into(), false)
            .plus(Offsets::multiples(8, 1, 1, false), false);
        assert_eq!(field.slots(8, 72, 8), 0b010_010_010);
    }
}
