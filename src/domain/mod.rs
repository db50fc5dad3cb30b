//! Lattices and arithmetic with no LLVM in them.

pub mod address;
pub mod footprint;
pub mod gpu;
pub mod hazard;
pub mod int;
pub mod linear;
pub mod load;
pub mod offsets;
pub mod polynomial;
pub mod space;
pub mod span;
pub mod wide;

/// Facts that only ever grow less precise, in finitely many steps.
pub trait Lattice {
    /// Makes `self` hold for whatever `other` holds for too, and says whether that changed it.
    fn join(&mut self, other: &Self) -> bool;
}

pub fn gcd(mut a: u128, mut b: u128) -> u128 {
    if a == 1 || b == 1 {
        return 1;
    }
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

/// The positions of the set bits, lowest first.
pub fn set_bits(bits: u128) -> impl Iterator<Item = u32> {
    let remaining = std::iter::successors(Some(bits), |bits| Some(bits & bits.wrapping_sub(1)));
    remaining.take_while(|&bits| bits != 0).map(u128::trailing_zeros)
}

#[cfg(test)]
pub fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { rng_seed: RngSeed::Fixed(22), failure_persistence: None, cases: 2000, ..Config::default() }
}
