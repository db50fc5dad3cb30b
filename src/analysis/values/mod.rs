//! Sparse conditional propagation of constants, ranges, known bits and congruences.
//!
//! `build` copies functions into the graph of `graph.rs`. There a condition gives the values that it tests new nodes,
//! which stand for them wherever it holds. `solve` then finds a [`Fact`] for each node, and which blocks and edges can
//! run. Passes read the outcome through [`Values`], or through [`Ranges`] if they put no constants in.

mod analyse;
pub mod back_ends;
mod body;
mod build;
mod fact;
mod fact_table;
mod graph;
mod ids;
mod node;
pub mod operations;
mod print;
mod ranges;
mod regions;
mod solve;

pub use analyse::{analyse_function, analyse_module};
pub use body::{Body, Interface};
pub use fact::{Fact, small_width};
pub use graph::{Decision, Operands, Values};
pub use ids::NodeId;
pub use node::Part;
pub use print::Report;
pub use ranges::Ranges;
