//! What is kept while one function is lowered.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::debug_state::Position;
use super::globals::Flushing;
use super::ids::Object;
use super::queries::Query;
use crate::decode::Instruction;
use crate::llvm::{self, Node, Type, Value};

/// The function that is being lowered.
#[derive(Default)]
pub struct Body<'a> {
    pub(super) blocks: Vec<Block<'a>>,
    pub(super) positions: FxHashMap<u32, usize>,
    pub(super) pending: BinaryHeap<Reverse<usize>>,
    pub(super) current: usize,
    /// Each with its block, and its instruction.
    pub(super) phis: Vec<(Value<'a>, usize, Instruction<'a>)>,
    pub materialized: FxHashMap<u32, Object<'a>>,
    /// The pointers to one dimension of a builtin variable.
    pub builtin_parts: FxHashMap<u32, (&'static Query, Value<'a>)>,
    pub lifetime_markers: Vec<Value<'a>>,
    /// A marker that is left out could make an object dead where it is not, so then all of them go.
    pub lifetimes_are_inexact: bool,
    pub callees: Vec<usize>,
    pub is_convergent: bool,
    pub flushing: Flushing,
    /// The instruction that is being lowered computes with its floats, and does not just move them.
    pub is_computing: bool,
    /// Where the function builds a struct that it returns in registers, and the type of those.
    pub result: Option<(Value<'a>, Type<'a>)>,
    /// `None` in a function with no debug information.
    pub position: Option<Position<'a>>,
}

pub(super) struct Block<'a> {
    pub(super) llvm: llvm::Block<'a>,
    /// One for each edge.
    pub(super) predecessors: SmallVec<[usize; 2]>,
    pub(super) loop_hints: Option<Node<'a>>,
}
