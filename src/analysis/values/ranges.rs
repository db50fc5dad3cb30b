//! The solver's facts on integers, for a pass that does not put its constants in.

use rustc_hash::FxHashMap;

use super::fact::small_width;
use super::{Fact, Id, Kind, Values};
use crate::domain::int::Int;
use crate::ir::{Editor, Function, Inst, Opcode, Value};

#[derive(Default)]
pub struct Ranges<'ir> {
    everywhere: FxHashMap<Value<'ir>, Int>,
    at_uses: FxHashMap<(Inst<'ir>, usize), Int>,
}

impl<'ir> Ranges<'ir> {
    pub fn new(function: Function<'ir>, editor: &Editor<'ir>) -> Self {
        let (values, mut ranges) = (Values::of_function(function, editor), Self::default());
        for (id, node) in (0 as Id..)
            .zip(&values.nodes)
            .filter(|(_, node)| matches!(node.kind, Kind::Compute | Kind::Copy | Kind::Merge { .. }))
        {
            match values.fact(id) {
                // Other facts may rest on these being replaced.
                Fact::OrUndef(_) => return Self::default(),
                fact if fact.is_constant() && node.value.operator() == Some(Opcode::Freeze) => return Self::default(),
                Fact::Int(int) if node.field.is_none() => _ = ranges.everywhere.insert(node.value, int),
                _ => {}
            }
        }
        for &(user, index, id) in &values.bodies[0].refined_uses {
            if let Fact::Int(int) = values.fact(id) {
                ranges.at_uses.insert((user, index), int);
            }
        }
        ranges
    }

    /// For an operand that is an integer of at most 64 bits.
    pub fn of(&self, user: Inst<'ir>, index: usize) -> Option<Int> {
        let operand = user.operand(index);
        let known = self.at_uses.get(&(user, index)).or(self.everywhere.get(&operand)).copied();
        let width = small_width(operand.ty())?;
        known.or_else(|| Some(operand.as_unsigned().map_or(Int::full(width), |value| Int::constant(value, width))))
    }
}
