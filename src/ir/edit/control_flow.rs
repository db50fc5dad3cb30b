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

    /// Asks the code generator not to overlap the iterations of a loop of one block.
    pub fn disable_pipelining(&mut self, body: Block<'ir>) {
        assert!(body.is_loop(), "not a loop");
        self.note_edit_of(body.terminator());
        unsafe { ferrule_set_loop_flag(body.terminator().raw(), FerruleText::new("llvm.loop.pipeline.disable")) };
    }

    /// Leads a switch's default to a new block of only `unreachable`.
    pub fn remove_default(&mut self, switch: Switch<'ir>) {
        self.note(switch.function(), Change::ControlFlow);
        unsafe { ferrule_remove_default(switch.raw()) };
    }

    /// Removes the cases whose value `keep` rejects.
    pub fn retain_cases(&mut self, switch: Switch<'ir>, keep: impl Fn(Value<'ir>) -> bool) {
        self.note(switch.function(), Change::ControlFlow);
        let kept: Vec<_> = switch.cases().map(|(value, _)| keep(value)).collect();
        unsafe { ferrule_retain_cases(switch.raw(), kept.as_ptr()) };
    }
}
