//! Algorithms that are not tied to one pass.

pub mod calls;
pub mod cfg;
pub mod checks;
pub mod copying;
pub mod definedness;
mod dominators;
pub mod graph;
pub mod link;
pub mod logic;
pub mod shifts;
pub mod values;
pub mod words;
