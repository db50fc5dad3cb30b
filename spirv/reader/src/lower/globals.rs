//! What is kept of the module as a whole: its constants, its variables, and what goes for several functions.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::decode::Instruction;
use crate::llvm::{Value, Variable};
use crate::target::Space;

#[derive(Default)]
pub struct Constants {
    /// The depth and the number of parts of each constant that is made of others.
    pub(super) sizes: FxHashMap<u32, (u32, u64)>,
    /// Each `OpUndef`, and each composite of nothing else.
    pub undefined: FxHashSet<u32>,
    /// Each variable that holds a constant sampler, with that sampler.
    pub(super) samplers: FxHashMap<u32, u32>,
}

pub struct Initializer<'a> {
    pub(super) instruction: Instruction<'a>,
    pub(super) variable: Variable<'a>,
    pub(super) space: Space,
    pub(super) value: u32,
}

/// What a function needs of its caller for one argument.
#[derive(Clone, Copy, PartialEq)]
pub enum Demand {
    /// A copy of what it points to, with the alignment that the function states.
    Copy(Option<u32>),
    /// It points to the place of the result.
    Result,
    /// `signext` or `zeroext`.
    Extension(&'static str),
}

/// Each with the position of its argument, in the order of those.
pub type Demands = Vec<(u32, Demand)>;

/// A function whose address is taken.
#[derive(Clone, PartialEq)]
pub struct Candidate<'a> {
    /// The ids of types.
    pub(super) result: u32,
    pub(super) parameters: &'a [u32],
    pub(super) demands: Demands,
}

#[derive(Default)]
pub struct FunctionPointers<'a> {
    /// What stands for the address of each function.
    pub(super) placeholders: BTreeMap<u32, Value<'a>>,
    /// By the id of their type. No two of a type are equal.
    pub(super) candidates: BTreeMap<u32, Vec<Candidate<'a>>>,
    /// The candidates that suit a call, by the type of its pointer, of its result and of each argument.
    pub(super) suited: FxHashMap<Vec<u32>, Vec<Candidate<'a>>>,
    pub(super) may_lead_to_cxx: bool,
}

/// Sets of widths of floats. Each width is its own bit.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Flushing {
    /// Some kernel that reaches the function flushes its denormals to zero.
    pub(super) wanted: u32,
    /// Some kernel that reaches it does not.
    pub(super) unwanted: u32,
}

#[derive(Default)]
pub struct FloatModes {
    /// By function.
    pub(super) flushing: FxHashMap<u32, Flushing>,
    /// Some kernel forbids assuming that zeros have no sign, or that there is no infinity or NaN.
    pub(super) keeps_special_values: bool,
}
