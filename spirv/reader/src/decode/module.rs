//! A module's sections, functions and blocks.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::binary::Instruction;
use super::decorations::Decorations;

#[derive(Default)]
pub struct Module<'a> {
    pub id_bound: u32,
    /// `None` under logical addressing.
    pub pointer_bits: Option<u32>,
    /// The language and its version.
    pub language: Option<(u32, u32)>,
    pub(super) extensions: Vec<Instruction<'a>>,
    pub instruction_sets: FxHashMap<u32, String>,
    pub names: FxHashMap<u32, String>,
    pub strings: FxHashMap<u32, String>,
    pub decorations: Decorations<'a>,
    /// By function. One may be a kernel under several names.
    pub kernel_names: FxHashMap<u32, Vec<String>>,
    pub execution_modes: FxHashMap<u32, Vec<Instruction<'a>>>,
    /// Types, constants and variables.
    pub globals: Vec<Instruction<'a>>,
    pub variables: FxHashMap<u32, Instruction<'a>>,
    pub functions: Vec<Function<'a>>,
    pub called: FxHashSet<u32>,
    pub(super) code: Vec<Instruction<'a>>,
    pub skipped_debug_instructions: usize,
}

pub struct Function<'a> {
    pub id: u32,
    pub header: Instruction<'a>,
    /// The `OpLine` that covers the header, or else the first in the body.
    pub line: Option<Instruction<'a>>,
    pub parameters: Vec<Instruction<'a>>,
    pub blocks: Vec<Block>,
}

pub struct Block {
    pub label: u32,
    pub(super) code: Range<usize>,
}

impl<'a> Module<'a> {
    /// It ends with its only terminator.
    pub fn code(&self, block: &Block) -> &[Instruction<'a>] {
        &self.code[block.code.clone()]
    }
}
