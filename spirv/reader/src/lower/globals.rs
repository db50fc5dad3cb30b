//! What is kept of the module's constants and variables.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::decode::Instruction;
use crate::llvm::Variable;
use crate::target::Space;

#[derive(Default)]
pub struct Constants {
    /// The depth and the number of parts of each constant that is made of others.
    pub(super) sizes: FxHashMap<u32, (u32, u64)>,
    /// Each `OpUndef`, and each composite of nothing else.
    pub undefined: FxHashSet<u32>,
}

pub struct Initializer<'a> {
    pub(super) instruction: Instruction<'a>,
    pub(super) variable: Variable<'a>,
    pub(super) space: Space,
    pub(super) value: u32,
}
