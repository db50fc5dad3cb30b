//! Flat pointers that are constants: their space, and their narrow form.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::rules::Rules;
use crate::domain::space::Pointer;
use crate::ir::{Gep, GepFlags, Opcode, Use, Value, ValueKind};

#[derive(Clone, Copy)]
struct Known<'ir> {
    fact: Pointer,
    /// It has one if it is in one space.
    narrow: Option<Value<'ir>>,
}

impl<'ir> Known<'ir> {
    /// What is known of a GEP whose base this is.
    fn offset_by(self, gep: Gep<'ir>) -> Self {
        let Some(base) = self.narrow else { return self };
        if gep.is_inbounds() {
            Self { fact: self.fact, narrow: Some(gep.constant_from(base, GepFlags::Keep)) }
        } else {
            // Outside its object, a narrow address may wrap where the flat one did not.
            Self { fact: self.fact.or(Pointer::STRAY), narrow: Some(gep.constant_from(base, GepFlags::Drop)) }
        }
    }
}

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
            ValueKind::ConstantExpr => self.expression(constant, rules).fact,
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
            ValueKind::ConstantExpr => self.expression(constant, rules).narrow.expect("it is in one space"),
            // Null stays a cast, since only the target knows its bits.
            _ => constant.constant_in_space(space),
        }
    }

    /// Walks down a chain of offsets to its base, and builds it up again from there.
    fn expression(&mut self, mut constant: Value<'ir>, rules: &Rules<'ir>) -> Known<'ir> {
        let mut steps: SmallVec<[Value<'ir>; 4]> = SmallVec::new();
        let mut known = loop {
            // A constant address, or an offset from null, may be anywhere.
            let Some(base) = base_of(constant, rules) else { break Known { fact: Pointer::ANY, narrow: None } };
            if !rules.is_flat(base) {
                break Known { fact: rules.widened(base), narrow: Some(base) };
            }
            if let Some(&known) = self.expressions.get(&constant) {
                break known;
            }
            steps.push(constant);
            constant = base;
        };
        for step in steps.into_iter().rev() {
            // Any other step is a round trip, which changes nothing.
            if let Some(gep) = step.as_gep() {
                known = known.offset_by(gep);
            }
            self.expressions.insert(step, known);
        }
        known
    }
}

fn base_of<'ir>(constant: Value<'ir>, rules: &Rules<'ir>) -> Option<Value<'ir>> {
    if let Some(gep) = constant.as_gep() {
        Some(gep.base())
    } else if let Some(cast) = constant.as_cast_of(Opcode::AddrSpaceCast) {
        Some(cast.source())
    } else {
        rules.round_trip_source(constant).map(Use::value)
    }
}
