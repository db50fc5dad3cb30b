//! Erasing instructions. An erased instruction is parked until the run ends, so that its handles stay readable.
//!
//! No instruction that is left ever has an erased one as an operand, so LLVM never meets one by following operands.

use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use crate::ir::editor::Editor;
use crate::ir::handles::{Inst, Value};
use crate::ir::layout::Opcode;
use crate::sys::*;

impl Inst<'_> {
    /// Whether it is still there, and may go once it is unused.
    pub fn is_removable(self) -> bool {
        // An unused alloca can still be the home of a variable in the debugger.
        !self.is_erased()
            && !self.is_terminator()
            && !self.is_exception_pad()
            && self.opcode() != Opcode::Alloca
            && !self.has_side_effects()
    }
}

impl<'ir> Editor<'ir> {
    /// Erases an unused instruction, keeping what the debugger can still know of its value.
    pub fn erase(&mut self, inst: Inst<'ir>) {
        assert!(!inst.is_terminator(), "a terminator cannot be erased");
        assert!(!inst.is_used(), "the instruction is still in use");
        self.park(inst);
    }

    pub(super) fn park(&mut self, inst: Inst<'ir>) {
        self.note_edit_of(inst);
        unsafe { ferrule_park_instruction(inst.raw()) };
        self.parked_instructions.push(inst);
    }

    /// Erases `start` if it is still there and nothing needs it, and then each operand that this leaves unneeded.
    pub fn erase_dead_chain(&mut self, start: Inst<'ir>) {
        let mut pending: SmallVec<[Inst<'ir>; 8]> = smallvec![start];
        while let Some(inst) = pending.pop() {
            if !inst.is_used() && inst.is_removable() {
                pending.extend(inst.operands().filter_map(Value::as_inst));
                self.park(inst);
            }
        }
    }

    /// Erases the candidates that only other dead candidates use, as in a cycle of phis, and then their dead chains.
    pub fn erase_dead_cycles(&mut self, candidates: &[Inst<'ir>]) {
        let mut dead: FxHashSet<Value<'ir>> =
            candidates.iter().filter(|&&inst| inst.is_removable()).map(|inst| **inst).collect();
        let is_used_from_outside = |value: &Value<'ir>| value.users().any(|user| !dead.contains(&user));
        let mut needed: Vec<_> = dead.iter().copied().filter(is_used_from_outside).collect();
        while let Some(value) = needed.pop() {
            if dead.remove(&value) {
                needed.extend(value.operands());
            }
        }
        let mut operands = Vec::new();
        for &inst in candidates.iter().rev() {
            if dead.remove(&*inst) {
                operands.extend(inst.operands().filter_map(Value::as_inst));
                self.park(inst);
            }
        }
        for operand in operands {
            self.erase_dead_chain(operand);
        }
    }
}
