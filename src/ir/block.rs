//! Basic blocks.

use super::{Function, Inst, Opcode, Value, handle};
use crate::sys::*;

handle!(Block: Value);

impl<'ir> Block<'ir> {
    fn layout(self) -> *const FerruleBlockLayout {
        self.raw().cast()
    }

    /// The node that both starts and ends the circular list of instructions.
    pub(super) fn sentinel(self) -> *const FerruleListNode {
        unsafe { &raw const (*self.layout()).instructions }
    }

    pub fn function(self) -> Function<'ir> {
        Function(unsafe { Value::from_raw((*self.layout()).function) })
    }

    /// Unique in the function, and below [`Function::block_number_limit`].
    #[deprecated]
    pub fn number(self) -> usize {
        unsafe { (*self.layout()).number as usize }
    }

    pub fn instructions(self) -> impl Iterator<Item = Inst<'ir>> + use<'ir> {
        let first = unsafe { Inst::at_node(self, (*self.sentinel()).next) };
        std::iter::successors(first, |inst| inst.next())
    }

    pub fn terminator(self) -> Inst<'ir> {
        unsafe { Inst::at_node(self, (*self.sentinel()).previous) }.expect("a block is never empty")
    }

    /// In no fixed order. A block may appear twice.
    pub fn predecessors(self) -> impl Iterator<Item = Block<'ir>> + use<'ir> {
        self.uses().into_iter().filter_map(|site| site.user.as_inst()).map(Inst::block)
    }

    /// Whether it branches back to itself.
    pub fn is_loop(self) -> bool {
        self.successors().any(|next| next == self)
    }

    /// Whether the edges out of this block can be split.
    pub fn has_plain_edges(self) -> bool {
        matches!(self.terminator().opcode(), Opcode::Br | Opcode::Switch)
    }

    pub fn has_address_taken(self) -> bool {
        self.uses().iter().any(|site| site.user.is_constant())
    }

    /// The first place after the phis and the exception pad. A `catchswitch` block has none.
    pub fn first_insertion_point(self) -> Option<Inst<'ir>> {
        unsafe { Value::from_nullable(ferrule_first_insertion_point(self.raw())) }.map(Inst)
    }
}
