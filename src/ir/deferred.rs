//! Edits for which LLVM frees instructions or blocks. They wait until the run ends, when no handle is left.

use super::{Block, Change, Editor, Function, Global, Opcode};
use crate::sys::*;

/// In the order in which they are done, so that none meets a block that another has freed.
#[derive(Clone, Copy)]
pub enum Deferred<'ir> {
    /// Makes a terminator with a constant condition, or one destination, a plain branch.
    FoldTerminator(Block<'ir>),
    /// Puts `unreachable` in the place of the terminator.
    EndHere(Block<'ir>),
    /// Leaves a function that is never called with only `unreachable` in its entry block.
    Empty(Function<'ir>),
    /// Puts a return of poison in the place of the `unreachable` that ends the block by then.
    Return(Block<'ir>),
    /// Unrolls a loop of one block by a factor. No other edit may wait for the same function.
    Unroll(Block<'ir>, u32),
    DeleteUnreachableBlocks(Function<'ir>),
    /// Frees a variable that always has its initial value, if it is unused by then.
    FreeConstantGlobal(Global<'ir>),
}

impl<'ir> Deferred<'ir> {
    fn rank(self) -> u8 {
        match self {
            Self::FoldTerminator(_) | Self::EndHere(_) | Self::Empty(_) => 0,
            Self::Return(_) | Self::Unroll(..) => 1,
            Self::DeleteUnreachableBlocks(_) => 2,
            Self::FreeConstantGlobal(_) => 3,
        }
    }

    fn function(self) -> Option<Function<'ir>> {
        match self {
            Self::FoldTerminator(block) | Self::EndHere(block) | Self::Return(block) | Self::Unroll(block, _) => {
                Some(block.function())
            }
            Self::Empty(function) | Self::DeleteUnreachableBlocks(function) => Some(function),
            Self::FreeConstantGlobal(_) => None,
        }
    }
}

impl<'ir> Editor<'ir> {
    pub fn defer(&mut self, edit: Deferred<'ir>) {
        if let Deferred::Unroll(body, factor) = edit {
            assert!(factor > 1 && body.is_loop() && self.trip_count(body).is_computable);
        }
        self.deferred.push(edit);
    }

    /// # Safety
    /// No handle on an instruction, block or variable may be used afterwards.
    pub(super) unsafe fn do_deferred(&mut self) {
        let mut edits = std::mem::take(&mut self.deferred);
        edits.sort_by_key(|edit| edit.rank());
        let functions: Vec<_> = edits.iter().filter_map(|edit| edit.function()).collect();
        for edit in edits {
            unsafe {
                match edit {
                    Deferred::FoldTerminator(block) => ferrule_fold_terminator(block.raw()),
                    Deferred::EndHere(block) => ferrule_make_unreachable(block.raw(), false),
                    Deferred::Empty(function) => ferrule_make_unreachable(function.entry().raw(), true),
                    Deferred::Return(block) => {
                        assert_eq!(block.terminator().opcode(), Opcode::Unreachable);
                        ferrule_make_return(block.raw());
                    }
                    // It keeps the analyses that it uses up to date.
                    Deferred::Unroll(body, factor) => {
                        ferrule_unroll(self.analyses_for(body.function()), body.raw(), factor)
                    }
                    Deferred::DeleteUnreachableBlocks(function) => ferrule_delete_unreachable_blocks(function.raw()),
                    Deferred::FreeConstantGlobal(global) if global.is_used() || global.is_used_by_metadata() => {}
                    Deferred::FreeConstantGlobal(global) => {
                        self.note_module_edit();
                        ferrule_free_constant_global(global.raw());
                    }
                }
            }
        }
        functions.into_iter().for_each(|function| self.note(function, Change::ControlFlow));
    }
}
