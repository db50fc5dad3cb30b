//! Flat pointers that are constants: their space, and their narrow form.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::rules::Rules;
use crate::domain::space::Pointer;
use crate::ir::{Opcode, Value, ValueKind};

/// A constant's fact, and its narrow form if it is in one space.
type Known<'ir> = (Pointer, Option<Value<'ir>>);

#[derive(Default)]
pub struct Constants<'ir> {
    expressions: FxHashMap<Value<'ir>, Known<'ir>>,
}

impl<'ir> Constants<'ir> {
    pub fn fact(&mut self, constant: Value<'ir>, rules: &Rules<'ir>) -> Pointer {
        match constant.kind() {
            ValueKind::ConstantVector => {
                constant.operands().fold(Pointer::NOWHERE, |sum, lane| sum.or(self.fact(lane, rules)))
            }
            ValueKind::ConstantExpr => self.expression(constant, rules).0,
            _ if constant.is_undef_or_poison() => Pointer::NOWHERE,
            _ if constant.is_zero() => rules.null(),
            _ => Pointer::ANY,
        }
    }

    /// The constant must be in `space`, or in none.
    pub fn narrow(&mut self, constant: Value<'ir>, space: u32, rules: &Rules<'ir>) -> Value<'ir> {
        match constant.kind() {
            ValueKind::ConstantVector => {
                let lanes: Vec<_> = constant.operands().map(|lane| self.narrow(lane, space, rules)).collect();
                Value::constant_vector(&lanes)
            }
            ValueKind::ConstantExpr => self.expression(constant, rules).1.expect("it is in one space"),
            // Null stays a cast, since only the target knows its bits.
            _ => constant.constant_in_space(space),
        }
    }

    /// Walks down a chain of offsets to its base, and builds it up again from there.
    fn expression(&mut self, mut constant: Value<'ir>, rules: &Rules<'ir>) -> Known<'ir> {
        let mut steps: SmallVec<[Value<'ir>; 4]> = SmallVec::new();
        let mut known = loop {
            let below = match constant.operator() {
                Some(Opcode::GetElementPtr | Opcode::AddrSpaceCast) => Some(constant.operand(0)),
                _ => rules.round_trip_source(constant),
            };
            // A constant address, or an offset from null, may be anywhere.
            let Some(below) = below else { break (Pointer::ANY, None) };
            if !rules.is_flat(below) {
                break (rules.widened(below), Some(below));
            }
            if let Some(&known) = self.expressions.get(&constant) {
                break known;
            }
            steps.push(constant);
            constant = below;
        };
        for step in steps.into_iter().rev() {
            if let (Some(Opcode::GetElementPtr), (fact, Some(base))) = (step.operator(), known) {
                let inbounds = step.is_inbounds_gep();
                let fact = if inbounds { fact } else { fact.or(Pointer::STRAY) };
                known = (fact, Some(step.constant_gep_from(base, inbounds)));
            }
            self.expressions.insert(step, known);
        }
        known
    }
}
