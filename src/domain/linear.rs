//! Sums of multiples of unknown integers. Nothing here wraps: a sum that grows too large is given up.

use smallvec::{SmallVec, smallvec};

use super::gcd;

const MOST_TERMS: usize = 6;
/// With these, the sum over unknowns of 64 bits always fits in 128.
const FACTOR_LIMIT: u64 = 1 << 32;
const CONSTANT_LIMIT: u128 = 1 << 100;

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Linear<Unknown> {
    /// In rising order of the unknowns. No factor is zero.
    terms: SmallVec<[(Unknown, i64); 3]>,
    constant: i128,
}

/// The values of an unknown: bounds of at most 64 bits, and steps of a power of two from the lower.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    pub low: i128,
    pub high: i128,
    pub step: u32,
}

impl<Unknown: Copy + Ord> Linear<Unknown> {
    pub fn number(constant: i128) -> Self {
        Self { terms: SmallVec::new(), constant }
    }

    pub fn unknown(unknown: Unknown) -> Self {
        Self { terms: smallvec![(unknown, 1)], constant: 0 }
    }

    pub fn as_number(&self) -> Option<i128> {
        self.terms.is_empty().then_some(self.constant)
    }

    pub fn unknowns(&self) -> impl Iterator<Item = Unknown> {
        self.terms.iter().map(|term| term.0)
    }

    pub fn factor(&self, unknown: Unknown) -> i64 {
        self.terms.iter().find(|term| term.0 == unknown).map_or(0, |term| term.1)
    }

    /// For a number of at most 65 bits.
    pub fn shifted(mut self, by: i128) -> Self {
        self.constant += by;
        self
    }

    pub fn negated(&self) -> Self {
        Self { terms: self.terms.iter().map(|&(unknown, factor)| (unknown, -factor)).collect(), constant: -self.constant }
    }

    /// `own × self + others × other`.
    pub fn combined(&self, own: i128, other: &Self, others: i128) -> Option<Self> {
        let constant = self.constant.checked_mul(own)?.checked_add(other.constant.checked_mul(others)?)?;
        let (own, others) = (i64::try_from(own).ok()?, i64::try_from(others).ok()?);
        let mut terms = SmallVec::new();
        let (mut first, mut second) = (self.terms.iter().peekable(), other.terms.iter().peekable());
        while let Some(unknown) = first.peek().into_iter().chain(second.peek()).map(|term| term.0).min() {
            let [a, b] = [&mut first, &mut second].map(|terms| terms.next_if(|term| term.0 == unknown).map_or(0, |term| term.1));
            match a.checked_mul(own)?.checked_add(b.checked_mul(others)?)? {
                0 => {}
                factor if factor.unsigned_abs() < FACTOR_LIMIT => terms.push((unknown, factor)),
                _ => return None,
            }
        }
        (terms.len() <= MOST_TERMS && constant.unsigned_abs() < CONSTANT_LIMIT).then_some(Self { terms, constant })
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
        let mut sum = self.clone();
        sum.terms.retain(|term| replacements.iter().all(|(unknown, _)| *unknown != term.0));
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
        self.combined(others.abs().into(), known, (-own.abs()).into())
    }

    /// The least and the greatest value.
    pub fn bounds(&self, extent: impl Fn(Unknown) -> Extent) -> [i128; 2] {
        let (mut least, mut greatest) = (self.constant, self.constant);
        for &(unknown, factor) in &self.terms {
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
        let steps = self.terms.iter().map(|&(unknown, factor)| u128::from(factor.unsigned_abs()) * u128::from(extent(unknown).step));
        steps.fold(0, gcd) as i128
    }

    fn reduced(mut self) -> Self {
        let common = self.terms.iter().map(|term| u128::from(term.1.unsigned_abs())).fold(0, gcd) as i64;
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
        terms.fold(Linear::number(constant), |sum, (unknown, by)| sum.combined(1, &Linear::unknown(unknown), by).unwrap())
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
            for rounded in [goal.clone().tightest(extent), goal.clone().loosest(extent)] {
                prop_assert_eq!(value(&rounded, at) >= 0, value(&goal, at) >= 0);
            }
            let swapped = goal.substituted(&[(0, known.clone()), (1, Linear::unknown(0))]).unwrap();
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
        assert_eq!(sum([1 << 31, 0, 0, 0]).times(2), None);
        assert_eq!(sum([0, 0, 0, 1 << 64]).times(1 << 64), None);
    }
}
