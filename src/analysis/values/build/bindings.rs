//! Which node stands for each argument and instruction, at one point of the walk.

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, PrimaryMap};

use crate::analysis::graph::id;
use crate::analysis::values::ids::NodeId;
use crate::ir::{Function, Numbering, Value};

id!(
    /// The function's arguments are counted first, and then its instructions.
    pub Slot
);

#[derive(Clone, Copy)]
pub struct Binding {
    slot: Slot,
    node: PackedOption<NodeId>,
}

/// A point to which the bindings can be taken back.
#[derive(Clone, Copy)]
pub struct Mark(usize);

pub struct Bindings<'ir> {
    numbering: Numbering<'ir>,
    argument_count: usize,
    /// For a split struct, its first field's node.
    current: PrimaryMap<Slot, PackedOption<NodeId>>,
    /// What conditions have replaced in `current`, to be put back when the walk leaves their part of the tree.
    replaced: Vec<Binding>,
    latest_refinement: Option<NodeId>,
}

impl<'ir> Bindings<'ir> {
    pub fn new(function: Function<'ir>) -> Self {
        let numbering = Numbering::new(function);
        let argument_count = function.arguments().len();
        let current = vec![PackedOption::default(); argument_count + numbering.instructions().len()].into();
        Self { numbering, argument_count, current, replaced: Vec::new(), latest_refinement: None }
    }

    pub fn instruction_count(&self) -> usize {
        self.numbering.instructions().len()
    }

    /// `None` for what is neither an argument nor an instruction.
    #[inline]
    fn slot(&self, value: Value<'ir>) -> Option<Slot> {
        match value.as_inst() {
            Some(inst) => Some(Slot::new(self.argument_count + self.numbering.of(inst))),
            None => value.as_argument().map(|argument| Slot::new(argument.position())),
        }
    }

    #[inline]
    pub fn node_of(&self, value: Value<'ir>) -> Option<NodeId> {
        self.current[self.slot(value)?].expand()
    }

    /// Gives a value its own node, for good.
    #[inline]
    pub fn define(&mut self, value: Value<'ir>, node: NodeId) {
        let slot = self.slot(value).expect("constants have no nodes");
        debug_assert!(self.current[slot].is_none(), "a value is defined before a condition tests it");
        self.current[slot] = node.into();
    }

    /// Makes a condition's node stand for a value, until that is undone.
    pub fn refine(&mut self, value: Value<'ir>, node: NodeId) {
        let slot = self.slot(value).expect("constants are not refined");
        self.redo(Binding { slot, node: node.into() });
        self.latest_refinement = Some(node);
    }

    pub fn has_refinements(&self) -> bool {
        !self.replaced.is_empty()
    }

    /// No node that stands for a value under a condition is newer.
    pub fn latest_refinement(&self) -> Option<NodeId> {
        self.latest_refinement
    }

    pub fn mark(&self) -> Mark {
        Mark(self.replaced.len())
    }

    pub fn undo_to(&mut self, mark: Mark) {
        for Binding { slot, node } in self.replaced.drain(mark.0..).rev() {
            self.current[slot] = node;
        }
    }

    /// What now stands for each value that has been refined since the mark.
    pub fn refined_since(&self, mark: Mark) -> impl Iterator<Item = Binding> {
        self.replaced[mark.0..].iter().map(|&Binding { slot, .. }| Binding { slot, node: self.current[slot] })
    }

    /// Brings back one of [`Self::refined_since`].
    pub fn redo(&mut self, Binding { slot, node }: Binding) {
        self.replaced.push(Binding { slot, node: self.current[slot] });
        self.current[slot] = node;
    }
}
