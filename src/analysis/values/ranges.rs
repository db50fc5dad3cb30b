//! The solver's facts on integers, for a pass that does not put its constants in.

use cranelift_entity::iter_entity_range;
use rustc_hash::FxHashMap;

use super::analyse::solved;
use super::build::function_graph;
use super::fact::{Fact, small_width};
use super::node::Part;
use crate::domain::int::Int;
use crate::ir::{Editor, Function, Opcode, Use, Value};

#[derive(Default)]
pub struct Ranges<'ir> {
    everywhere: FxHashMap<Value<'ir>, Int>,
    /// Where a condition says more.
    at_uses: FxHashMap<Use<'ir>, Int>,
}

impl<'ir> Ranges<'ir> {
    pub fn new(function: Function<'ir>, editor: &Editor<'ir>) -> Self {
        let values = solved(function_graph(function), editor);
        let body = values.bodies().next().expect("one function was analysed");
        let mut ranges = Self::default();
        for id in iter_entity_range(body.nodes.clone()).filter(|&id| values.node(id).kind.is_definition()) {
            let (node, fact) = (values.node(id), values.fact(id));
            // Other facts may rest on this constant being put in, so without it none can be trusted.
            if is_a_choice(node.value, &fact) {
                return Self::default();
            }
            if let (Fact::Int(int), Part::Whole) = (fact, node.part) {
                ranges.everywhere.insert(node.value, int);
            }
        }
        for refined in body.refined_uses() {
            if let Fact::Int(int) = values.fact(refined.node) {
                ranges.at_uses.insert(refined.operand, int);
            }
        }
        ranges
    }

    /// What holds of an operand unless it is poison. `None` unless it is an integer of at most 64 bits.
    pub fn at(&self, operand: Use<'ir>) -> Option<Int> {
        let value = operand.value();
        let width = small_width(value.ty())?;
        let found = self.at_uses.get(&operand).or_else(|| self.everywhere.get(&value)).copied();
        let constant = || value.as_unsigned().map(|number| Int::constant(number, width));
        Some(found.or_else(constant).unwrap_or_else(|| Int::full(width)))
    }
}

/// Whether the value is a constant only because the solver chose that one for undef or for frozen poison.
fn is_a_choice<'ir>(value: Value<'ir>, fact: &Fact<'ir>) -> bool {
    matches!(fact, Fact::OrUndef(_)) || (fact.is_constant() && value.operator() == Some(Opcode::Freeze))
}
