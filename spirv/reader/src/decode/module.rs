//! A module's sections, functions and blocks.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::binary::Instruction;
use super::debug::DebugInformation;
use super::decorations::{Decorations, List};

#[derive(Default)]
pub struct Module<'a> {
    pub id_bound: u32,
    /// The number of the tool that wrote it, and the tool's version.
    pub generator: (u16, u16),
    pub capabilities: FxHashSet<u32>,
    /// The addressing model and the memory model.
    pub models: [u32; 2],
    /// `None` under logical addressing.
    pub pointer_bits: Option<u32>,
    /// The language and its version.
    pub language: Option<(u32, u32)>,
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
    pub function_ids: FxHashSet<u32>,
    /// How many calls each function has, if any.
    pub calls: FxHashMap<u32, usize>,
    /// The functions whose address is taken, be it only to run them at the start or the end.
    pub addressed: FxHashSet<u32>,
    /// The variables that hold lists. They are not among the globals, or in a block.
    pub lists: Vec<(List, Instruction<'a>)>,
    /// Each `OpAsmINTEL` and `OpAsmTargetINTEL`.
    pub assembly: FxHashMap<u32, Instruction<'a>>,
    /// All the operands of each instruction that others continue, by its offset.
    pub(super) continued: FxHashMap<u32, Vec<u32>>,
    pub(super) code: Vec<Instruction<'a>>,
    pub debug: DebugInformation<'a>,
    pub(super) skipped_instructions: usize,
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

    /// A struct type or a composite, with the operands of the instructions that continue it.
    pub fn whole(&'a self, mut instruction: Instruction<'a>) -> Instruction<'a> {
        if !self.continued.is_empty()
            && let Some(words) = self.continued.get(&instruction.offset)
        {
            instruction.words = words;
        }
        instruction
    }

    /// Whether it was compiled from HIP for `amdgcnspirv`, which marks its modules with this version.
    pub fn is_for_amd(&self) -> bool {
        self.generator.1 == u16::MAX
    }

    pub fn is_from_llvm_spirv(&self) -> bool {
        self.generator.0 == 6
    }

    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if self.skipped_instructions > 0 {
            warnings.push(format!("skipped {} non-semantic instructions", self.skipped_instructions));
        }
        for list in List::ALL {
            let is_named = self.decorations.lists.values().any(|&named| named == list);
            if is_named && self.lists.iter().all(|&(defined, _)| defined != list) {
                warnings.push(format!("the producer named {}, but left out what it holds", list.name()));
            }
        }
        warnings
    }
}
