//! Changes to the control flow.

use crate::ir::editor::Editor;
use crate::ir::handles::{Block, Inst, Value};
use crate::ir::view::Switch;
use crate::sys::{FerruleChange as Change, *};

impl<'ir> Editor<'ir> {
    /// Leads the given predecessors' edges through a new block, and returns its terminator.
    pub fn split_edges(&mut self, from: &[Block<'ir>], to: Block<'ir>) -> Inst<'ir> {
        let leads_there = |block: &Block<'ir>| block.successors().any(|next| next == to);
        assert!(!from.is_empty() && from.iter().all(leads_there), "no such edge");
        assert!(from.iter().all(|block| block.has_plain_edges()), "the edge cannot be split");
        self.note(to.function(), Change::ControlFlow);
        let raw: Vec<_> = from.iter().map(|block| block.raw()).collect();
        Inst(unsafe { Value::from_raw(ferrule_split_predecessors(to.raw(), raw.as_ptr(), raw.len())) })
    }

    /// Splits the block at `before`, around a new one that runs if `condition` holds. Returns that one's terminator.
    pub fn insert_conditional_block(&mut self, condition: Value<'ir>, before: Inst<'ir>) -> Inst<'ir> {
        assert!(condition.ty().int_width() == Some(1), "not a condition");
        assert!(!before.is_pinned_to_top(), "no such instruction can go there");
        let function = before.function();
        self.note(function, Change::ControlFlow);
        Inst(unsafe { Value::from_raw(ferrule_insert_conditional_block(condition.live_in(function), before.raw())) })
    }

    /// Splits the block at `before`, around two new ones. Returns the terminator of the one that runs if `condition`
    /// holds, and then the other's.
    pub fn insert_if_else(&mut self, condition: Value<'ir>, before: Inst<'ir>) -> [Inst<'ir>; 2] {
        assert!(condition.ty().int_width() == Some(1), "not a condition");
        assert!(!before.is_pinned_to_top(), "no such instruction can go there");
        let function = before.function();
        self.note(function, Change::ControlFlow);
        let (mut if_true, mut if_false) = (std::ptr::null_mut(), std::ptr::null_mut());
        unsafe { ferrule_insert_if_else(condition.live_in(function), before.raw(), &mut if_true, &mut if_false) };
        [if_true, if_false].map(|raw| Inst(unsafe { Value::from_raw(raw) }))
    }

    /// Copies of blocks, which use one another where the originals do. Nothing leads to them yet, and only the first
    /// may be entered. The phis of the blocks that they lead out to do not know them.
    pub fn copy_blocks(&mut self, blocks: &[Block<'ir>]) -> Vec<Block<'ir>> {
        let function = blocks.first().expect("there is nothing to copy").function();
        let raw: Vec<_> = blocks.iter().map(|block| block.live_in(function)).collect();
        self.note(function, Change::ControlFlow);
        let mut copies = vec![std::ptr::null_mut(); raw.len()];
        unsafe { ferrule_copy_blocks(raw.as_ptr(), raw.len(), copies.as_mut_ptr()) };
        copies.into_iter().map(|copy| Block(unsafe { Value::from_raw(copy) })).collect()
    }

    /// Has the phis of a block take from `to` what they took from `from`.
    pub fn rename_predecessor(&mut self, block: Block<'ir>, from: Block<'ir>, to: Block<'ir>) {
        let function = block.function();
        let (from, to) = (from.live_in(function), to.live_in(function));
        self.note(function, Change::Instructions);
        unsafe { ferrule_rename_predecessor(block.raw(), from, to) };
    }

    /// Joins a block and the one that it alone jumps to. That one is left unreachable, with nothing in it.
    pub fn absorb_successor(&mut self, block: Block<'ir>) {
        let is_only_edge = block.has_plain_edges() && block.successors().count() == 1;
        let is_its_own =
            |next: Block<'ir>| next != block && !next.has_more_uses_than(1) && next.phis().next().is_none();
        assert!(is_only_edge && block.successors().all(is_its_own), "the blocks cannot be joined");
        let jump = block.terminator();
        self.note(block.function(), Change::ControlFlow);
        unsafe { ferrule_move_successor_up(jump.raw()) };
        self.park(jump);
    }

    /// Sees to it that only phis, on the edges out of each of these loops, use its values outside it.
    pub fn close_loops(&mut self, headers: &[Block<'ir>]) {
        assert!(headers.iter().all(|&header| self.loop_depth(header) > 0), "not a loop");
        for header in headers {
            unsafe { ferrule_close_loop(self.analyses_for(header.function()), header.raw()) };
            self.note(header.function(), Change::Instructions);
        }
    }

    /// Sets an option, such as `llvm.loop.pipeline.disable`, of the loop that a latch closes.
    pub fn set_loop_flag(&mut self, latch: Block<'ir>, name: &str) {
        self.note_edit_of(latch.terminator());
        unsafe { ferrule_set_loop_flag(latch.terminator().raw(), FerruleText::new(name)) };
    }

    /// Leads a switch's default to a new block of only `unreachable`. Phis keep the edge until the run ends.
    pub fn remove_default(&mut self, switch: Switch<'ir>) {
        self.note(switch.function(), Change::ControlFlow);
        self.losing_edges.insert(switch.function());
        unsafe { ferrule_remove_default(switch.raw()) };
    }

    /// Removes the cases whose value `keep` rejects. Phis keep their edges until the run ends.
    pub fn retain_cases(&mut self, switch: Switch<'ir>, keep: impl Fn(Value<'ir>) -> bool) {
        self.note(switch.function(), Change::ControlFlow);
        self.losing_edges.insert(switch.function());
        let kept: Vec<_> = switch.cases().map(|(value, _)| keep(value)).collect();
        unsafe { ferrule_retain_cases(switch.raw(), kept.as_ptr()) };
    }
}
