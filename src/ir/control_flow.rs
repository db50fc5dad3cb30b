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

    /// Removes the cases that `keep` has no flag set for. Its last flag is the default's, which becomes unreachable.
    #[deprecated]
    pub fn prune_switch(&mut self, switch: Inst<'ir>, keep: &[bool]) {
        assert!(switch.opcode() == Opcode::Switch && keep.len() == switch.operand_count() - 1);
        self.note(switch.function(), Change::ControlFlow);
        unsafe { ferrule_prune_switch(switch.raw(), keep.as_ptr()) };
    }
}
