//! Changes to the control flow.

use super::{Block, Change, Editor, Inst, Opcode, Value};
use crate::sys::*;

impl<'ir> Editor<'ir> {
    /// Leads the given predecessors' edges through a new block, and returns its terminator.
    pub fn split_edges(&mut self, from: &[Block<'ir>], to: Block<'ir>) -> Inst<'ir> {
        assert!(!from.is_empty() && from.iter().all(|block| block.has_plain_edges()));
        self.note(to.function(), Change::ControlFlow);
        let raw: Vec<_> = from.iter().map(|block| block.raw()).collect();
        Inst(unsafe { Value::from_raw(ferrule_split_predecessors(to.raw(), raw.as_ptr(), raw.len())) })
    }

    /// Splits the block at `before`, around a new one that runs if `condition` holds. Returns that one's terminator.
    pub fn insert_conditional_block(&mut self, condition: Value<'ir>, before: Inst<'ir>) -> Inst<'ir> {
        assert!(condition.ty().int_width() == Some(1) && before.opcode() != Opcode::PHI && !before.is_exception_pad());
        self.note(before.function(), Change::ControlFlow);
        Inst(unsafe { Value::from_raw(ferrule_insert_conditional_block(condition.raw(), before.raw())) })
    }

    /// Asks the code generator not to overlap the iterations of a loop of one block.
    pub fn disable_pipelining(&mut self, body: Block<'ir>) {
        self.note_edit_of(body.terminator());
        unsafe { ferrule_disable_pipelining(body.terminator().raw()) };
    }

    /// Has a loop of one block unrolled when the run ends. It cannot be done sooner, since LLVM frees instructions.
    pub fn unroll_afterwards(&mut self, body: Block<'ir>, factor: u32) {
        assert!(factor > 1 && body.is_loop() && self.trip_count(body).is_computable);
        self.unrollings.push((body, factor));
    }

    /// # Safety
    /// No handle on an instruction or block may be used afterwards.
    pub(super) unsafe fn unroll_now(&mut self) {
        let unrollings: Vec<_> =
            self.unrollings.drain(..).map(|(body, factor)| (body.function(), body, factor)).collect();
        // Unrolling keeps the analyses that it uses up to date.
        for &(function, body, factor) in &unrollings {
            unsafe { ferrule_unroll(self.analyses_for(function), body.raw(), factor) };
        }
        unrollings.into_iter().for_each(|(function, ..)| self.note(function, Change::ControlFlow));
    }
}
