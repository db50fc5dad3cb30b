//! Lattices and arithmetic with no LLVM in them.

pub mod address;
pub mod int;
pub mod offsets;
pub mod space;
pub mod span;

/// Facts that only ever grow less precise, in finitely many steps.
pub trait Lattice {
    /// Makes `self` hold for whatever `other` holds for too, and says whether that changed it.
    fn join(&mut self, other: &Self) -> bool;
}

#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { rng_seed: RngSeed::Fixed(22), failure_persistence: None, cases: 2000, ..Config::default() }
}
