//! Basic blocks.

use super::handles::{Block, Function, Inst, Value};
use super::layout::{BlockLayout, ListNode, Opcode};
use crate::sys::*;

impl<'ir> Block<'ir> {
    pub(super) fn layout(self) -> *const BlockLayout {
        self.raw().cast()
    }

    /// The node that both starts and ends the circular list of instructions.
    pub(super) fn sentinel(self) -> *const ListNode {
        unsafe { &raw const (*self.layout()).instructions }
    }

    pub fn function(self) -> Function<'ir> {
        Function(unsafe { Value::from_raw((*self.layout()).function) })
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
        self.users().filter_map(Value::as_inst).map(Inst::block)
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
        unsafe { ferrule_has_address_taken(self.raw()) }
    }

    /// The first place after the phis and the exception pad. A `catchswitch` block has none.
    pub fn first_insertion_point(self) -> Option<Inst<'ir>> {
        unsafe { Value::from_nullable(ferrule_first_insertion_point(self.raw())) }.map(Inst)
    }
}
