//! Putting one value in the place of another.

use rustc_hash::FxHashMap;

use super::{Block, Change, Editor, Inst, Opcode, Value};
use crate::sys::*;

impl<'ir> Editor<'ir> {
    /// Puts `new` in every use of `old`, debug records included, and erases `old`. Returns what took its place.
    pub fn replace(&mut self, old: Inst<'ir>, new: Value<'ir>) -> Value<'ir> {
        assert_eq!(old.ty(), new.ty());
        // In unreachable code an instruction can stand for itself.
        let new = if new == *old { old.ty().poison() } else { new };
        unsafe { LLVMReplaceAllUsesWith(old.raw(), new.raw()) };
        self.erase(old);
        new
    }

    /// Puts a constant in every use of an argument or instruction, which stays.
    pub fn replace_with_constant(&mut self, old: Value<'ir>, constant: Value<'ir>) {
        assert!(old.ty() == constant.ty() && constant.is_constant());
        let function = old.as_inst().map(Inst::function).or(old.as_argument().map(|argument| argument.function()));
        if old.is_used() {
            self.note(function.expect("it is in a function"), Change::Instructions);
        }
        unsafe { LLVMReplaceAllUsesWith(old.raw(), constant.raw()) };
    }

    /// Replaces `old`, then each user that this makes equal to some other value, and so on. What they leave dead goes.
    pub fn replace_and_simplify(&mut self, old: Inst<'ir>, new: Value<'ir>) {
        let (mut pending, mut loose) = (vec![(old, Some(new))], Vec::new());
        while let Some((inst, known)) = pending.pop() {
            if inst.is_erased() || inst.has_side_effects() {
                continue;
            }
            let Some(value) = known.or_else(|| unsafe { Value::from_nullable(ferrule_simplify(inst.raw())) }) else {
                continue;
            };
            pending.extend(inst.uses().iter().filter_map(|site| Some((site.user.as_inst()?, None))));
            loose.extend(inst.operands().filter_map(Value::as_inst));
            self.replace(inst, value);
        }
        self.erase_dead_cycles(&loose);
    }

    /// In the block of each of `copies`, which stands first there, makes users and debug records take it for `old`.
    /// A phi's use counts in the block that the value comes from.
    pub fn replace_in_blocks(&mut self, old: Value<'ir>, copies: &[Inst<'ir>]) {
        let in_block: FxHashMap<Block<'ir>, Inst<'ir>> = copies.iter().map(|&copy| (copy.block(), copy)).collect();
        for site in old.uses() {
            let user = site.user.as_inst().filter(|user| !user.is_exception_pad());
            if let Some((user, copy)) =
                user.and_then(|user| Some((user, in_block.get(&user.block_of_use(site.index))?)))
            {
                self.old_set_operand(user, site.index, **copy);
            }
        }
        if old.is_used_by_metadata() {
            let raw: Vec<_> = copies.iter().map(|copy| copy.raw()).collect();
            unsafe { ferrule_move_debug_uses_by_block(old.raw(), raw.as_ptr(), raw.len()) };
        }
    }

    /// Moves an instruction to the first place in a block, ahead of any debug record.
    pub fn move_to_top(&mut self, inst: Inst<'ir>, block: Block<'ir>) {
        assert!(inst.function() == block.function() && inst.opcode() != Opcode::PHI && !inst.is_terminator());
        let top = block.first_insertion_point().expect("the block can hold no instruction");
        let top = if top == inst { inst.next().expect("it is no terminator") } else { top };
        self.note_edit_of(inst);
        unsafe { ferrule_move_ahead_of(inst.raw(), top.raw()) };
    }
}
