//! Turns a fact into instructions that test it.

use crate::analysis::values::Fact;
use crate::domain::int::Sign::{self, Signed, Unsigned};
use crate::domain::int::{Congruence, Int, Predicate};
use crate::ir::{Builder, Function, Opcode, Value};

/// A longer vector is not compared.
const MOST_BITS: u64 = 4096;

/// Whether the value is as the fact says. `None` where that cannot be tested.
pub fn test<'ir>(
    value: Value<'ir>,
    fact: Fact<'ir>,
    function: Function<'ir>,
    build: &Builder<'_, 'ir>,
) -> Option<Value<'ir>> {
    let ty = value.ty();
    match fact {
        Fact::Nothing => Some(function.int_type(1).int(0)),
        _ if value.is_swift_error() => None,
        Fact::Int(int) => Some(holds_in(Lanes::All, test_int(value, &int, build), build)),
        Fact::Wide(wide) => {
            let [first, last] = wide.ends();
            let distance = build.binary(Opcode::Sub, value, ty.wide_int(first));
            Some(build.compare(Predicate::Ule, distance, ty.wide_int(last.wrapping_sub(first))))
        }
        Fact::Constant(constant) if ty.is_pointer() => Some(build.compare(Predicate::Eq, value, constant)),
        // A lane may be undefined.
        Fact::Constant(constant) if constant.is_defined_in_itself() => {
            let bits = function.int_type(ty.bits().filter(|&bits| bits <= MOST_BITS)? as u32);
            Some(build.compare(Predicate::Eq, build.bitcast(value, bits), build.bitcast(constant, bits)))
        }
        Fact::Address(address) if function.module().pointer_width(ty.address_space()?) <= 64 => {
            let int = address.as_int(64).expect("a fact is never empty");
            Some(test_int(build.address_of(value, function.int_type(64)), &int, build))
        }
        _ => None,
    }
}

#[derive(Clone, Copy)]
pub enum Lanes {
    All,
    Any,
}

/// Makes one condition of a vector of them.
pub fn holds_in<'ir>(lanes: Lanes, conditions: Value<'ir>, build: &Builder<'_, 'ir>) -> Value<'ir> {
    let Some(count) = conditions.ty().lanes() else { return conditions };
    let bits = build.bitcast(conditions, conditions.ty().scalar().with_int_width(count));
    match lanes {
        Lanes::All => build.compare(Predicate::Eq, bits, bits.ty().int(-1)),
        Lanes::Any => build.compare(Predicate::Ne, bits, bits.ty().int(0)),
    }
}

/// Tests the known bits, and then the bounds and the congruence in each reading.
fn test_int<'ir>(value: Value<'ir>, fact: &Int, build: &Builder<'_, 'ir>) -> Value<'ir> {
    let number = |number: i128| value.ty().int(number as i64);
    let known_bits = build.binary(Opcode::And, value, number(fact.bits().known().into()));
    let mut all_hold = build.compare(Predicate::Eq, known_bits, number(fact.bits().ones.into()));
    let mut tests = Vec::new();
    for (sign, at_least) in [(Unsigned, Predicate::Uge), (Signed, Predicate::Sge)] {
        let view = fact.view(sign);
        tests.push(build.compare(at_least, value, number(view.low)));
        tests.push(build.compare(at_least, number(view.high), value));
        if view.congruence.modulus > 1 {
            tests.push(test_congruence(value, sign, view.congruence, build));
        }
    }
    for test in tests {
        all_hold = build.binary(Opcode::And, all_hold, test);
    }
    all_hold
}

/// In a type so wide that nothing wraps.
fn test_congruence<'ir>(value: Value<'ir>, sign: Sign, congruence: Congruence, build: &Builder<'_, 'ir>) -> Value<'ir> {
    let wide = value.ty().with_int_width(128);
    let distance = build.binary(Opcode::Sub, build.resize(value, wide, sign), wide.int(congruence.remainder.into()));
    let rest = build.binary(Opcode::SRem, distance, wide.int(congruence.modulus.into()));
    build.compare(Predicate::Eq, rest, wide.int(0))
}
