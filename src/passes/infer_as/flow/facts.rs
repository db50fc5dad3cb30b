//! The nodes of one function, and the questions that their facts answer.

use std::cell::RefCell;

use cranelift_entity::PrimaryMap;
use cranelift_entity::packed_option::PackedOption;

use crate::analysis::graph::id;
use crate::domain::space::Pointer;
use crate::ir::{Call, Inst, Numbering, Use, Value};
use crate::passes::infer_as::constants::Constants;
use crate::passes::infer_as::guards::{Guard, Guards};
use crate::passes::infer_as::leaves::{Leaf, Leaves};
use crate::passes::infer_as::rules::Rules;
use crate::passes::infer_as::sites::Site;

id!(
    /// In layout order, arguments first. The leaves of one value are adjacent.
    pub NodeId
);

impl NodeId {
    /// Given the node of a value's first leaf, that of another.
    pub(super) fn of_leaf(self, leaf: Leaf) -> Self {
        Self(self.0 + leaf.as_u32())
    }
}

/// How the narrow form of a pointer is had.
#[derive(Clone, Copy)]
pub enum NarrowForm<'ir> {
    /// It is there already: the flat form was made from it.
    Existing(Value<'ir>),
    /// By the same operation, on the narrow forms of [`Inst::base_uses`].
    Derived,
    /// By a cast of the flat form.
    ByCast,
}

pub(super) struct Node<'ir> {
    pub value: Value<'ir>,
    pub leaf: Leaf,
    pub form: NarrowForm<'ir>,
    /// Whether it has been visited, and no edge can add to its fact.
    pub is_settled: bool,
}

/// An `inttoptr` that gives back the flat pointer that a `ptrtoint` was given.
#[derive(Clone, Copy)]
pub struct RoundTrip<'ir> {
    pub to_pointer: Inst<'ir>,
    /// The operand of the `ptrtoint`, which may be a constant expression.
    pub source: Use<'ir>,
}

pub struct Flow<'ir> {
    pub rules: Rules<'ir>,
    pub numbering: Numbering<'ir>,
    pub sites: Vec<Site<'ir>>,
    /// The operand of each `ret`.
    pub returned: Vec<Use<'ir>>,
    /// The calls of anything but intrinsics.
    pub calls: Vec<Call<'ir>>,
    pub round_trips: Vec<RoundTrip<'ir>>,
    pub(super) nodes: PrimaryMap<NodeId, Node<'ir>>,
    pub(super) facts: PrimaryMap<NodeId, Pointer>,
    /// The node of the first leaf, for each argument and then each instruction.
    pub(super) first_nodes: Vec<PackedOption<NodeId>>,
    pub(super) argument_count: usize,
    /// `None` if the function tests no pointer's space.
    pub(super) guards: Option<Guards<'ir>>,
    // These two only remember their answers.
    pub(super) constants: RefCell<Constants<'ir>>,
    pub(super) leaves: RefCell<Leaves<'ir>>,
}

impl<'ir> Flow<'ir> {
    /// The node of a value's first leaf. Constants have none.
    #[inline(always)]
    pub fn node(&self, value: Value<'ir>) -> Option<NodeId> {
        let number = match value.as_inst() {
            Some(inst) => self.argument_count + self.numbering.of(inst),
            None => value.as_argument()?.position(),
        };
        self.first_nodes[number].expand()
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    pub fn narrow_form(&self, node: NodeId) -> NarrowForm<'ir> {
        self.nodes[node].form
    }

    /// What holds of a pointer wherever it is used.
    #[inline(always)]
    pub fn fact(&self, pointer: Value<'ir>) -> Pointer {
        self.leaf_fact(pointer, Leaf::ONLY)
    }

    /// What holds of a pointer at one use, which a test of its space may guard.
    #[inline(always)]
    pub fn fact_at(&self, operand: Use<'ir>) -> Pointer {
        self.leaf_fact_at(operand, Leaf::ONLY)
    }

    /// Like [`Self::fact_at`], for an operand that may be an aggregate.
    #[inline(always)]
    pub fn leaf_fact_at(&self, operand: Use<'ir>, leaf: Leaf) -> Pointer {
        let everywhere = self.leaf_fact(operand.value(), leaf);
        if everywhere.single_space().is_some() {
            return everywhere;
        }
        self.guard(operand).map_or(everywhere, |guard| self.fact_under(guard))
    }

    #[inline(always)]
    fn leaf_fact(&self, value: Value<'ir>, leaf: Leaf) -> Pointer {
        match self.node(value) {
            Some(first) => self.facts[first.of_leaf(leaf)],
            None => self.fact_without_node(value, leaf),
        }
    }

    pub(super) fn fact_without_node(&self, value: Value<'ir>, leaf: Leaf) -> Pointer {
        if value.ty().address_space().is_some_and(|space| space != self.rules.flat) {
            // A call passes this to a parameter that has been narrowed since the callee's summary was made. It may have
            // strayed before it was cast.
            return self.rules.widened(value).or(Pointer::STRAY).or(Pointer::NULL);
        }
        if !value.is_constant() {
            // Its type is not followed.
            return Pointer::ANY;
        }
        let pointer = self.leaves.borrow_mut().of_constant(value, leaf);
        pointer.map_or(Pointer::ANY, |pointer| self.constants.borrow_mut().fact(pointer, &self.rules))
    }

    #[inline(always)]
    pub fn guard(&self, operand: Use<'ir>) -> Option<Guard<'ir>> {
        self.guards.as_ref()?.on(operand, &self.numbering)
    }

    /// A test tells only where the address is now, and says nothing of the object.
    pub(super) fn fact_under(&self, guard: Guard<'ir>) -> Pointer {
        Pointer {
            // Null passes for global where that is whatever is in no window.
            may_be_null: self.rules.is_noop(guard.space),
            is_by_address: true,
            is_foreign: true,
            ..Pointer::in_space(guard.space)
        }
    }

    pub fn narrow_constant(&self, constant: Value<'ir>, space: u32) -> Value<'ir> {
        self.constants.borrow_mut().narrow(constant, space, &self.rules)
    }
}
