//! Dense numbers for a function's instructions, so that facts can live in vectors.

use once_cell::unsync::OnceCell;
use rustc_hash::FxHashMap;

use super::handles::{Function, Inst};

/// The instructions of a function as they were when this was made, in layout order.
///
/// The number is kept in the field where LLVM caches an instruction's place in its block. LLVM needs only that those
/// rise, which ours do. It may overwrite them, so each is checked on reading, with a map to fall back on.
pub struct Numbering<'ir> {
    instructions: Vec<Inst<'ir>>,
    fallback: OnceCell<FxHashMap<Inst<'ir>, usize>>,
}

impl<'ir> Numbering<'ir> {
    pub fn new(function: Function<'ir>) -> Self {
        Self::visiting(function, |_| {})
    }

    /// A walk of its own would fetch each instruction from memory a second time.
    #[inline]
    pub fn visiting(function: Function<'ir>, mut visit: impl FnMut(Inst<'ir>)) -> Self {
        let mut instructions = Vec::with_capacity(256);
        for block in function.blocks() {
            for inst in block.instructions() {
                unsafe { (*inst.layout()).order = u32::try_from(instructions.len()).expect("too many instructions") };
                instructions.push(inst);
                visit(inst);
            }
        }
        Self { instructions, fallback: OnceCell::new() }
    }

    pub fn instructions(&self) -> &[Inst<'ir>] {
        &self.instructions
    }

    #[inline]
    pub fn of(&self, inst: Inst<'ir>) -> usize {
        let stamped = unsafe { (*inst.layout()).order } as usize;
        if self.instructions.get(stamped) == Some(&inst) { stamped } else { self.look_up(inst) }
    }

    #[cold]
    fn look_up(&self, inst: Inst<'ir>) -> usize {
        let numbers = self.fallback.get_or_init(|| self.instructions.iter().copied().zip(0..).collect());
        *numbers.get(&inst).expect("the instruction is newer than the numbering, or belongs to another function")
    }
}
