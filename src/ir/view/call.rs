//! Calls.

pub use crate::ir::Call;
use crate::ir::Use;

impl<'ir> Call<'ir> {
    pub fn callee_use(self) -> Use<'ir> {
        self.use_at(self.operand_count() - 1)
    }

    /// The argument for the parameter at that position.
    pub fn argument(self, position: usize) -> Use<'ir> {
        assert!(position < self.argument_count(), "no such argument");
        self.use_at(position)
    }

    pub fn arguments(self) -> impl ExactSizeIterator<Item = Use<'ir>> + use<'ir> {
        (0..self.argument_count()).map(move |position| self.use_at(position))
    }

    /// The arguments that are pointers, or vectors of them.
    pub fn pointer_arguments(self) -> impl Iterator<Item = Use<'ir>> + use<'ir> {
        self.arguments().filter(|argument| argument.value().ty().address_space().is_some())
    }
}

impl Use<'_> {
    /// Where the attributes of this argument of a call are.
    pub fn attribute_slot(self) -> crate::ir::AttributeSlot {
        crate::ir::AttributeSlot::Parameter(self.position())
    }
}
