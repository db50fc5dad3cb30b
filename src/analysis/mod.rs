//! Algorithms that are not tied to one pass.

pub mod address;
pub mod calls;
pub mod cfg;
pub mod copying;
#[allow(dead_code)]
pub mod graph;
pub mod link;
pub mod logic;
#[deprecated]
pub mod old_graph;
pub mod values;
