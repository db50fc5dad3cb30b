//! Sums of multiples of unknown integers. Nothing here wraps: a sum that grows too large is given up.

use super::gcd;

const MOST_TERMS: usize = 6;
/// With this and factors of 32 bits, the sum over unknowns of 64 bits always fits in 128.
const CONSTANT_LIMIT: u128 = 1 << 100;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Linear<Unknown> {
    /// The first `count` are in rising order of their unknowns, and have factors that are not zero or `i32::MIN`. The
    /// rest are the default.
    terms: [(Unknown, i32); MOST_TERMS],
    count: usize,
    constant: i128,
}

/// The values of an unknown: bounds of at most 64 bits, and steps of a power of two from the lower.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    pub low: i128,
    pub high: i128,
    pub step: u32,
}

impl<Unknown: Copy + Ord + Default> Linear<Unknown> {
    pub fn number(constant: i128) -> Self {
        Self { terms: Default::default(), count: 0, constant }
    }

    pub fn unknown(unknown: Unknown) -> Self {
        let mut sum = Self { count: 1, ..Self::number(0) };
        sum.terms[0] = (unknown, 1);
        sum
    }

    pub fn as_number(&self) -> Option<i128> {
        (self.count == 0).then_some(self.constant)
    }

    fn terms(&self) -> &[(Unknown, i32)] {
        &self.terms[..self.count]
    }

    /// For an unknown that comes after all the others.
    #[inline]
    fn push(&mut self, unknown: Unknown, factor: i64) -> Option<()> {
        if factor != 0 {
            *self.terms.get_mut(self.count)? = (unknown, factor.try_into().ok().filter(|&factor| factor != i32::MIN)?);
            self.count += 1;
        }
        Some(())
    }

    pub fn unknowns(&self) -> impl Iterator<Item = Unknown> {
        self.terms().iter().map(|term| term.0)
    }

    pub fn factor(&self, unknown: Unknown) -> i32 {
        self.terms().iter().find(|term| term.0 == unknown).map_or(0, |term| term.1)
    }

    /// For a number of at most 65 bits.
    pub fn shifted(mut self, by: i128) -> Self {
        self.constant += by;
        self
    }

    pub fn negated(&self) -> Self {
        Self { terms: self.terms.map(|(unknown, factor)| (unknown, -factor)), constant: -self.constant, ..*self }
    }

    /// `own × self + others × other`.
    pub fn combined(&self, own: i128, other: &Self, others: i128) -> Option<Self> {
        let [own, others] = [i32::try_from(own).ok()?, i32::try_from(others).ok()?].map(i64::from);
        let constant =
            self.constant.checked_mul(own.into())?.checked_add(other.constant.checked_mul(others.into())?)?;
        let (mut sum, mut later) = (Self::number(constant), other.terms());
        for &(unknown, factor) in self.terms() {
            let mut total = own * i64::from(factor);
            while let [(next, factor), rest @ ..] = later
                && *next <= unknown
            {
                if *next == unknown {
                    total += others * i64::from(*factor);
                } else {
                    sum.push(*next, others * i64::from(*factor))?;
                }
                later = rest;
            }
            sum.push(unknown, total)?;
        }
        for &(unknown, factor) in later {
            sum.push(unknown, others * i64::from(factor))?;
        }
        (constant.unsigned_abs() < CONSTANT_LIMIT).then_some(sum)
    }

    pub fn plus(&self, other: &Self) -> Option<Self> {
        self.combined(1, other, 1)
    }

    pub fn minus(&self, other: &Self) -> Option<Self> {
        self.combined(1, other, -1)
    }

    pub fn times(&self, factor: i128) -> Option<Self> {
        self.combined(factor, &Self::number(0), 0)
    }

    /// Puts a sum in the place of each of some unknowns, all at once.
    pub fn substituted(&self, replacements: &[(Unknown, Self)]) -> Option<Self> {
        let mut sum = Self::number(self.constant);
        for &(kept, factor) in
            self.terms().iter().filter(|term| replacements.iter().all(|(unknown, _)| *unknown != term.0))
        {
            sum.push(kept, factor.into())?;
        }
        for (unknown, replacement) in replacements {
            sum = sum.combined(1, replacement, self.factor(*unknown).into())?;
        }
        Some(sum)
    }

    /// A sum without the unknown, such that if it and `known` are not negative, nor is this. The unknown's factors in
    /// the two must have one sign.
    pub fn eliminated(&self, unknown: Unknown, known: &Self) -> Option<Self> {
        let (own, others) = (self.factor(unknown), known.factor(unknown));
        debug_assert!(own != 0 && own.signum() == others.signum());
        // A multiple of a negative integer is at most minus the multiplier, so all but one of that may be added.
        let rest = self.combined(others.abs().into(), known, (-own.abs()).into())?;
        Some(rest.shifted(i128::from(others.abs()) - 1))
    }

    /// The least and the greatest value.
    pub fn bounds(&self, extent: impl Fn(Unknown) -> Extent) -> [i128; 2] {
        let (mut least, mut greatest) = (self.constant, self.constant);
        for &(unknown, factor) in self.terms() {
            let Extent { low, high, .. } = extent(unknown);
            let ends = [low, high].map(|end| end * i128::from(factor));
            least += ends[0].min(ends[1]);
            greatest += ends[0].max(ends[1]);
        }
        [least, greatest]
    }

    /// A sum that is negative just where this is, with the least constant that allows, and no common factor.
    pub fn tightest(mut self, extent: impl Fn(Unknown) -> Extent) -> Self {
        let step = self.step(&extent);
        if step > 1 {
            self.constant -= self.bounds(&extent)[0].rem_euclid(step);
        }
        self.reduced()
    }

    /// The same with the greatest constant.
    pub fn loosest(self, extent: impl Fn(Unknown) -> Extent) -> Self {
        if self.step(&extent) == 1 {
            return self;
        }
        // It is not negative just where `-1 - sum` is.
        self.negated().shifted(-1).tightest(extent).negated().shifted(-1)
    }

    /// A step between any two of its values.
    fn step(&self, extent: impl Fn(Unknown) -> Extent) -> i128 {
        let mut common = 0;
        for &(unknown, factor) in self.terms() {
            common = gcd(common, u128::from(factor.unsigned_abs()) * u128::from(extent(unknown).step));
            if common == 1 {
                break;
            }
        }
        common as i128
    }

    fn reduced(mut self) -> Self {
        let common = self.terms().iter().map(|term| u128::from(term.1.unsigned_abs())).fold(0, gcd) as i32;
        if common > 1 {
            for term in &mut self.terms {
                term.1 /= common;
            }
            self.constant = self.constant.div_euclid(common.into());
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn sum([a, b, c, constant]: [i128; 4]) -> Linear<usize> {
        let terms = [a, b, c].into_iter().enumerate();
        terms.fold(Linear::number(constant), |sum, (unknown, by)| {
            sum.combined(1, &Linear::unknown(unknown), by).unwrap()
        })
    }

    fn value(sum: &Linear<usize>, at: [i128; 3]) -> i128 {
        sum.constant + sum.terms.iter().map(|&(unknown, factor)| at[unknown] * i128::from(factor)).sum::<i128>()
    }

    proptest! {
        #![proptest_config(crate::domain::seeded())]

        #[test]
        fn each_step_keeps_what_it_must(
            goal in prop::array::uniform4(-8..9i128),
            known in prop::array::uniform4(-8..9i128),
            unknowns in prop::array::uniform3((-6..3i128, 0..3u32, 0..4i128)),
        ) {
            let (goal, known) = (sum(goal), sum(known));
            let extents = unknowns.map(|(low, shift, _)| Extent { low, high: low + (3 << shift), step: 1 << shift });
            let (at, extent) = (unknowns.map(|(low, shift, steps)| low + (steps << shift)), |unknown: usize| extents[unknown]);
            let [least, greatest] = goal.bounds(extent);
            prop_assert!((least..=greatest).contains(&value(&goal, at)));
            for rounded in [goal.tightest(extent), goal.loosest(extent)] {
                prop_assert_eq!(value(&rounded, at) >= 0, value(&goal, at) >= 0);
            }
            let swapped = goal.substituted(&[(0, known), (1, Linear::unknown(0))]).unwrap();
            prop_assert_eq!(value(&swapped, at), value(&goal, [value(&known, at), at[0], at[2]]));
            if goal.factor(0) * known.factor(0) > 0 {
                let rest = goal.eliminated(0, &known).unwrap();
                prop_assert_eq!(rest.factor(0), 0);
                prop_assert!(value(&rest, at) < 0 || value(&known, at) < 0 || value(&goal, at) >= 0);
            }
        }
    }

    #[test]
    fn steps_move_the_constant() {
        // For multiples of four, `a - b - 1 >= 0` is `a - b - 4 >= 0`.
        let extent = |_| Extent { low: 0, high: 400, step: 4 };
        assert_eq!(sum([1, -1, 0, -1]).tightest(extent), sum([1, -1, 0, -4]));
        assert_eq!(sum([1, -1, 0, -4]).loosest(extent), sum([1, -1, 0, -1]));
    }

    #[test]
    fn a_sum_that_grows_too_large_is_given_up() {
        assert_eq!(sum([1 << 30, 0, 0, 0]).times(2), None);
        assert_eq!(sum([0, 0, 0, 1 << 80]).times(1 << 30), None);
    }
}
