//! LLVM's constant folder.

use smallvec::SmallVec;

use crate::ir::editor::Editor;
use crate::ir::handles::{Call, Inst, Value};
use crate::ir::layout::{Opcode, ValueKind};
use crate::sys::*;

impl Call<'_> {
    /// Whether constant arguments may give a constant result.
    pub fn is_foldable(self) -> bool {
        self.callee().is_some() && self.opcode() == Opcode::Call && unsafe { ferrule_can_fold_call(self.raw()) }
    }
}

impl<'ir> Editor<'ir> {
    /// The constant that the instruction would give with these operands, if that follows from those that are constant.
    /// They stand in the order of [`Value::operands`].
    pub fn fold(&self, inst: Inst<'ir>, operands: &[Value<'ir>]) -> Option<Value<'ir>> {
        let is_call = inst.as_call().is_some();
        assert!(inst.opcode() != Opcode::PHI && inst.as_call().is_none_or(Call::is_foldable), "it cannot be folded");
        assert!(operands.len() == inst.operand_count(), "the wrong number of operands");
        let function = inst.function();
        let mut raw: SmallVec<[_; 4]> = SmallVec::new();
        for (place, &operand) in inst.operand_uses().zip(operands) {
            place.check_replacement(operand);
            raw.push(operand.live_in(function));
        }

        // A bundle may give the call a meaning that the folder does not know.
        if is_call && Call(inst).bundle_count() > 0 {
            return None;
        }
        let is_known = |operand: &Value<'ir>| operand.is_constant() || operand.kind() == ValueKind::MetadataAsValue;
        let folded = if operands.iter().all(is_known) {
            unsafe { ferrule_fold(self.analyses_for(function), inst.raw(), raw.as_ptr()) }
        } else {
            unsafe { ferrule_simplify_with(inst.raw(), raw.as_ptr()) }
        };
        unsafe { Value::from_nullable(folded) }
    }
}
