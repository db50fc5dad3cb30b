//! Putting one value in the place of another.

use rustc_hash::FxHashMap;

use crate::ir::editor::Editor;
use crate::ir::handles::{Block, Inst, Value};
use crate::sys::{FerruleChange as Change, *};

impl<'ir> Editor<'ir> {
    /// Puts `new` in every use of `old`, debug records included, and erases `old`. Returns what took its place.
    pub fn replace(&mut self, old: Inst<'ir>, new: Value<'ir>) -> Value<'ir> {
        assert!(old.ty() == new.ty(), "the types differ");
        assert!(!old.is_terminator(), "a terminator cannot be erased");
        // In unreachable code an instruction can stand for itself.
        let new = if new == *old { old.ty().poison() } else { new };
        unsafe { LLVMReplaceAllUsesWith(old.raw(), new.live_in(old.function())) };
        self.erase(old);
        new
    }

    /// Makes the debugger look for the variables that `from` holds in `to`, which may be poison.
    pub fn move_variables(&mut self, from: Value<'ir>, to: Value<'ir>) {
        let function = from.owner().expect("not an argument or an instruction");
        assert!(from.ty() == to.ty(), "the types differ");
        let to = to.live_in(function);
        if from.is_used_by_metadata() {
            self.note(function, Change::Instructions);
            unsafe { ferrule_move_debug_uses(from.raw(), to) };
        }
    }

    /// Puts a constant in every use of an argument or instruction, which stays.
    pub fn replace_with_constant(&mut self, old: Value<'ir>, constant: Value<'ir>) {
        assert!(constant.is_constant(), "not a constant");
        assert!(old.ty() == constant.ty(), "the types differ");
        let function = old.owner().expect("not an argument or an instruction");
        if old.is_used() {
            self.note(function, Change::Instructions);
        }
        unsafe { LLVMReplaceAllUsesWith(old.raw(), constant.raw()) };
    }

    /// Replaces `old`, then each user that this makes equal to some other value, and so on. What they leave dead goes.
    pub fn replace_and_simplify(&mut self, old: Inst<'ir>, new: Value<'ir>) {
        assert!(!old.has_side_effects(), "the instruction has side effects");
        let (mut pending, mut loose) = (Vec::new(), Vec::new());
        let mut replace = |editor: &mut Self, inst: Inst<'ir>, value, pending: &mut Vec<Inst<'ir>>| {
            pending.extend(inst.users().filter_map(Value::as_inst));
            loose.extend(inst.operands().filter_map(Value::as_inst));
            editor.replace(inst, value);
        };
        replace(self, old, new, &mut pending);
        while let Some(inst) = pending.pop() {
            if !inst.is_erased()
                && !inst.has_side_effects()
                && let Some(simpler) = unsafe { Value::from_nullable(ferrule_simplify(inst.raw())) }
            {
                replace(self, inst, simpler, &mut pending);
            }
        }
        self.erase_dead_cycles(&loose);
    }

    /// In the block of each of `copies`, which stands first there, makes users and debug records take it for `old`.
    /// A phi's use counts in the block that the value comes from.
    pub fn replace_in_blocks(&mut self, old: Value<'ir>, copies: &[Inst<'ir>]) {
        let function = old.owner().expect("not an argument or an instruction");
        assert!(copies.iter().all(|copy| copy.ty() == old.ty()), "the types differ");
        let raw: Vec<_> = copies.iter().map(|copy| copy.live_in(function)).collect();
        let in_block: FxHashMap<Block<'ir>, Inst<'ir>> = copies.iter().map(|&copy| (copy.block(), copy)).collect();
        for operand in old.uses() {
            if !operand.inst().is_exception_pad()
                && let Some(copy) = in_block.get(&operand.block())
            {
                self.put(operand, **copy);
            }
        }
        if old.is_used_by_metadata() {
            unsafe { ferrule_move_debug_uses_by_block(old.raw(), raw.as_ptr(), raw.len()) };
        }
    }
}
