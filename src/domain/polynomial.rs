//! Polynomials in 32-bit words. They wrap as the machine's arithmetic does, so no identity needs a flag to hold.

use smallvec::{SmallVec, smallvec};

/// A sum or a product that would be larger is not formed.
const MOST_TERMS: usize = 16;
const HIGHEST_DEGREE: usize = 3;

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Term<V> {
    /// In order, and never empty. One may be repeated.
    pub factors: SmallVec<[V; HIGHEST_DEGREE]>,
    /// Never zero.
    pub coefficient: u32,
}

/// The terms are in the order of their factors, which differ. So equal polynomials are spelt alike.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Polynomial<V> {
    terms: Vec<Term<V>>,
    constant: u32,
}

impl<V: Copy + Ord> Polynomial<V> {
    pub fn number(constant: u32) -> Self {
        Self { terms: Vec::new(), constant }
    }

    pub fn variable(variable: V) -> Self {
        Self { terms: vec![Term { factors: smallvec![variable], coefficient: 1 }], constant: 0 }
    }

    /// The sum of terms that may be alike, zero or without factors.
    fn gather(mut loose: Vec<Term<V>>, mut constant: u32) -> Self {
        loose.sort_by(|a, b| a.factors.cmp(&b.factors));
        let mut terms: Vec<Term<V>> = Vec::with_capacity(loose.len());
        for term in loose {
            match terms.last_mut() {
                _ if term.factors.is_empty() => constant = constant.wrapping_add(term.coefficient),
                Some(last) if last.factors == term.factors => {
                    last.coefficient = last.coefficient.wrapping_add(term.coefficient);
                }
                _ => terms.push(term),
            }
        }
        terms.retain(|term| term.coefficient != 0);
        Self { terms, constant }
    }

    pub fn terms(&self) -> &[Term<V>] {
        &self.terms
    }

    pub fn constant(&self) -> u32 {
        self.constant
    }

    pub fn as_number(&self) -> Option<u32> {
        self.terms.is_empty().then_some(self.constant)
    }

    pub fn variables(&self) -> impl Iterator<Item = V> {
        self.terms.iter().flat_map(|term| term.factors.iter().copied())
    }

    pub fn is_small(&self) -> bool {
        self.terms.len() <= MOST_TERMS && self.terms.iter().all(|term| term.factors.len() <= HIGHEST_DEGREE)
    }

    pub fn plus_number(&self, addend: i64) -> Self {
        Self { terms: self.terms.clone(), constant: self.constant.wrapping_add(addend as u32) }
    }

    pub fn plus(&self, other: &Self) -> Self {
        Self::gather([&self.terms[..], &other.terms].concat(), self.constant.wrapping_add(other.constant))
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.plus(&other.scaled(-1))
    }

    pub fn scaled(&self, factor: i64) -> Self {
        self.map_numbers(|number| number.wrapping_mul(factor as u32))
    }

    pub fn times(&self, other: &Self) -> Self {
        let mut terms = other.scaled(self.constant.into()).terms;
        terms.extend(self.scaled(other.constant.into()).terms);
        for left in &self.terms {
            for right in &other.terms {
                let mut factors = left.factors.clone();
                factors.extend_from_slice(&right.factors);
                factors.sort_unstable();
                terms.push(Term { factors, coefficient: left.coefficient.wrapping_mul(right.coefficient) });
            }
        }
        Self::gather(terms, self.constant.wrapping_mul(other.constant))
    }

    /// One with the same remainders by a power of two, and with no term that is always a multiple of it.
    pub fn modulo(&self, modulus: u32) -> Self {
        // Those near the modulus stay small, as negative numbers.
        let shift = 32 - modulus.ilog2();
        self.map_numbers(|number| ((number << shift) as i32 >> shift) as u32)
    }

    fn map_numbers(&self, change: impl Fn(u32) -> u32) -> Self {
        let changed = |term: &Term<V>| Term { factors: term.factors.clone(), coefficient: change(term.coefficient) };
        Self::gather(self.terms.iter().map(changed).collect(), change(self.constant))
    }

    /// As `start + variable * step`, where `start` is free of the variable. `step` may still hold it.
    pub fn split(&self, variable: V) -> Series<V> {
        let (mut start, mut step) = (Vec::new(), Vec::new());
        for mut term in self.terms.iter().cloned() {
            match term.factors.iter().position(|&factor| factor == variable) {
                Some(position) => {
                    term.factors.remove(position);
                    step.push(term);
                }
                None => start.push(term),
            }
        }
        Series { start: Self::gather(start, self.constant), step: Self::gather(step, 0) }
    }
}

pub struct Series<V> {
    pub start: Polynomial<V>,
    pub step: Polynomial<V>,
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    type Values = [u32; 3];

    fn value(polynomial: &Polynomial<usize>, values: Values) -> u32 {
        let product =
            |term: &Term<usize>| term.factors.iter().fold(term.coefficient, |p, &v| p.wrapping_mul(values[v]));
        polynomial.terms.iter().map(product).fold(polynomial.constant, u32::wrapping_add)
    }

    fn polynomials() -> impl Strategy<Value = Polynomial<usize>> {
        let number = prop_oneof![0..3u32, Just(u32::MAX), Just(1 << 31), Just(128), any::<u32>()];
        prop::collection::vec((prop::collection::vec(0..3usize, 0..3), number), 0..5).prop_map(|terms| {
            let mut sum = Polynomial::number(0);
            for (factors, coefficient) in terms {
                let factors = factors.into_iter().map(Polynomial::variable);
                sum = sum.plus(&factors.fold(Polynomial::number(coefficient), |product, next| product.times(&next)));
            }
            sum
        })
    }

    proptest! {
        #![proptest_config(crate::domain::seeded())]

        #[test]
        fn operations_are_the_machines(a in polynomials(), b in polynomials(), values: Values) {
            let (x, y) = (value(&a, values), value(&b, values));
            prop_assert_eq!(value(&a.plus(&b), values), x.wrapping_add(y));
            prop_assert_eq!(value(&a.minus(&b), values), x.wrapping_sub(y));
            prop_assert_eq!(value(&a.times(&b), values), x.wrapping_mul(y));
            prop_assert_eq!(value(&a.modulo(128), values) % 128, x % 128);
            let Series { start, step } = a.split(1);
            prop_assert!(start.variables().all(|variable| variable != 1));
            prop_assert_eq!(value(&start, values).wrapping_add(values[1].wrapping_mul(value(&step, values))), x);
        }

        #[test]
        fn equal_ones_are_spelt_alike(a in polynomials(), b in polynomials()) {
            prop_assert_eq!(a.plus(&b).minus(&b), a.clone());
            prop_assert_eq!(a.times(&b), b.times(&a));
            prop_assert_eq!(a.scaled(128).modulo(128), Polynomial::number(0));
        }
    }
}
