//! Flat pointers that are constants: their space, and their narrow form.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::bases::is_in_own_object;
use super::integers::{self, Reach};
use super::rules::Rules;
use crate::analysis::values::Ranges;
use crate::domain::gpu::GLOBAL;
use crate::domain::space::{Pointer, Space};
use crate::ir::{Arch, Gep, GepFlags, Opcode, Use, Value, ValueKind};

const FLAT_VARIABLE: Pointer = Pointer { space: Space::One(GLOBAL), ..Pointer::FOREIGN };

#[derive(Clone, Copy)]
struct Known<'ir> {
    fact: Pointer,
    /// It has one if it is in one space.
    narrow: Option<Value<'ir>>,
}

impl<'ir> Known<'ir> {
    const NOTHING: Self = Self { fact: Pointer::ANY, narrow: None };

    /// What is known of an `inttoptr` whose arithmetic starts at this pointer.
    fn moved_to(self, to_pointer: Value<'ir>, reach: &Reach<'ir>, rules: &Rules<'ir>) -> Self {
        match self.fact.single_space() {
            Some(space) if is_in_own_object(reach.from.value()) && reach.stays_in(Some(space), rules) => {
                Self { fact: self.fact.or(Pointer::MASKED), narrow: Some(to_pointer.constant_in_space(space)) }
            }
            _ => Self::NOTHING,
        }
    }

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
            _ if will_be_global(constant, rules) => FLAT_VARIABLE,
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
            if will_be_global(constant, rules) {
                break Known { fact: FLAT_VARIABLE, narrow: Some(constant.constant_in_space(GLOBAL)) };
            }
            // A constant address, or an offset from null, may be anywhere.
            let Some(base) = base_of(constant, rules) else { break Known::NOTHING };
            if let Some(&known) = self.expressions.get(&constant) {
                break known;
            }
            steps.push(constant);
            if !rules.is_flat(base) {
                break Known { fact: rules.widened(base), narrow: Some(base) };
            }
            constant = base;
        };
        for step in steps.into_iter().rev() {
            // Any other step is a cast or a round trip, which changes nothing.
            if let Some(gep) = step.as_gep() {
                known = known.offset_by(gep);
            } else if let Some(reach) = arithmetic(step, rules) {
                known = known.moved_to(step, &reach, rules);
            }
            self.expressions.insert(step, known);
        }
        known
    }
}

/// NVPTX's code generator moves the variables of the flat space to global memory.
fn will_be_global<'ir>(constant: Value<'ir>, rules: &Rules<'ir>) -> bool {
    let Some(variable) = constant.as_global().filter(|_| rules.arch == Arch::Nvptx) else { return false };
    // A link may resolve any other to a variable of another space.
    let is_defined_here = variable.initial_value().is_some();
    // It leaves textures, surfaces and samplers, which metadata names, and LLVM's own variables.
    is_defined_here && !constant.is_used_by_metadata() && !constant.name().starts_with("llvm.")
}

fn base_of<'ir>(constant: Value<'ir>, rules: &Rules<'ir>) -> Option<Value<'ir>> {
    if let Some(gep) = constant.as_gep() {
        Some(gep.base())
    } else if let Some(cast) = constant.as_cast_of(Opcode::AddrSpaceCast) {
        Some(cast.source())
    } else {
        rules.round_trip_source(constant).or_else(|| Some(arithmetic(constant, rules)?.from)).map(Use::value)
    }
}

/// For an `inttoptr` of an address to which something has been done.
fn arithmetic<'ir>(constant: Value<'ir>, rules: &Rules<'ir>) -> Option<Reach<'ir>> {
    let to_pointer = constant.as_cast_of(Opcode::IntToPtr).filter(|&cast| integers::may_be_near_a_pointer(cast))?;
    integers::reach(to_pointer, &Ranges::default(), rules)
}
