//! The operands that are part of their instruction's form, and that LLVM reads without looking at what they are.

use crate::ir::handles::{Use, Value};
use crate::ir::layout::{Opcode, ValueKind};
use crate::sys::{FerruleAttribute as Attribute, FerruleIntrinsic as Intrinsic};

impl<'ir> Use<'ir> {
    fn is_fixed(self) -> bool {
        let (user, value) = (self.inst(), self.value());
        if !value.is_constant() {
            return matches!(value.kind(), ValueKind::BasicBlock | ValueKind::MetadataAsValue | ValueKind::InlineAsm);
        }
        match (user.as_call(), user.opcode()) {
            (Some(call), _) if self == call.callee_use() => true,
            (Some(call), _) => {
                call.intrinsic() != Intrinsic::None
                    && self.position() < call.argument_count()
                    && call.has_attribute(self.attribute_slot(), Attribute::ImmArg)
            }
            // An index may name a field; before LLVM 22 the values of the cases are operands.
            (None, Opcode::GetElementPtr | Opcode::Switch) => self.position() > 0,
            _ => false,
        }
    }

    /// Panics unless `new` could stand here.
    #[inline]
    pub(in crate::ir) fn check_replacement(self, new: Value<'ir>) {
        if new != self.value() {
            assert!(new.ty() == self.value().ty(), "the types differ");
            self.check_is_free();
        }
    }

    /// Panics unless some other value could stand here.
    pub(in crate::ir) fn check_is_free(self) {
        assert!(!self.is_fixed(), "the operand is part of its instruction's form");
    }
}
