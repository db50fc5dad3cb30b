//! Sparse conditional propagation of constants, ranges, known bits and congruences.
//!
//! `build` copies functions into the graph of `graph.rs`. There a condition gives the values that it tests new nodes,
//! which stand for them wherever it holds. `solve` then finds a [`Fact`] for each node, and which blocks and edges can
//! run. Passes read the outcome through [`Values`], or through [`Ranges`] if they put no constants in.
//!
//! - A *region* is a block or an edge of the control flow. It *runs* once a way into it is found to be open, and only
//!   then do its nodes count.
//! - A *merge* is a node that many may give a value to: a phi, an argument, a function's result or a variable.
//! - A *feed* gives one value to a merge, if its region runs. Every cycle in the graph goes through one.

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
mod relations;
mod solve;
mod tables;

pub use analyse::{analyse_function, analyse_module};
pub use body::{Body, Interface};
pub use fact::{Fact, lane_width, small_width};
pub use graph::{Decision, Operands, Values};
pub use ids::NodeId;
pub use node::Part;
pub use print::Report;
pub use ranges::Ranges;
