//! Erasing instructions. An erased instruction is parked until the run ends, so that its handles stay readable.

use rustc_hash::FxHashSet;

use super::{Editor, Inst, Opcode, Value};
use crate::sys::*;

fn is_removable(inst: Inst<'_>) -> bool {
    // An unused alloca can still be the home of a variable in the debugger.
    !inst.is_erased()
        && !inst.is_terminator()
        && !inst.is_exception_pad()
        && inst.opcode() != Opcode::Alloca
        && !inst.has_side_effects()
}

impl<'ir> Editor<'ir> {
    /// Erases an instruction, keeping what the debugger can still know of its value. Its users must go too.
    pub fn erase(&mut self, inst: Inst<'ir>) {
        assert!(!inst.is_terminator());
        self.note_edit_of(inst);
        unsafe { ferrule_park_instruction(inst.raw()) };
        self.parked_instructions.push(inst);
    }

    /// Erases `start` if nothing needs it, and then each operand that this leaves unneeded.
    pub fn erase_dead_chain(&mut self, start: Inst<'ir>) {
        let mut pending: smallvec::SmallVec<[Inst<'ir>; 8]> = smallvec::smallvec![start];
        while let Some(inst) = pending.pop() {
            if !inst.is_used() && is_removable(inst) {
                pending.extend(inst.operands().filter_map(Value::as_inst));
                self.erase(inst);
            }
        }
    }

    /// Erases the candidates that only other dead candidates use, as in a cycle of phis, and then their dead chains.
    pub fn erase_dead_cycles(&mut self, candidates: &[Inst<'ir>]) {
        let mut dead: FxHashSet<Value<'ir>> =
            candidates.iter().filter(|&&inst| is_removable(inst)).map(|inst| **inst).collect();
        let used_from_outside = |value: &Value<'ir>| value.uses().iter().any(|site| !dead.contains(&site.user));
        let mut live: Vec<_> = dead.iter().copied().filter(used_from_outside).collect();
        while let Some(value) = live.pop() {
            if dead.remove(&value) {
                live.extend(value.operands());
            }
        }
        let mut operands = Vec::new();
        for &inst in candidates.iter().rev() {
            if dead.remove(&*inst) {
                operands.extend(inst.operands().filter_map(Value::as_inst));
                self.erase(inst);
            }
        }
        operands.into_iter().for_each(|inst| self.erase_dead_chain(inst));
    }
}
