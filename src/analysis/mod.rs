//! Algorithms that are not tied to one pass.

pub mod calls;
pub mod graph;
