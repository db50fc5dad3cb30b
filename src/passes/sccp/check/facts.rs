//! Turns a fact into instructions that test it.

use crate::analysis::values::Fact;
use crate::domain::int::Sign::{Signed, Unsigned};
use crate::domain::int::{Int, Predicate};
use crate::ir::{Builder, Function, Opcode, Value};

/// A longer vector is not compared.
const MOST_BITS: u64 = 4096;

fn int_tests<'ir>(value: Value<'ir>, fact: &Int, build: &Builder<'_, 'ir>) -> Vec<Value<'ir>> {
    let number = |number: i128| value.ty().int(number as i64);
    let known = build.binary(Opcode::And, value, number(fact.bits().known().into()));
    let mut tests = vec![build.compare(Predicate::Eq, known, number(fact.bits().ones.into()))];
    for (sign, at_least) in [(Unsigned, Predicate::Uge), (Signed, Predicate::Sge)] {
        let view = fact.view(sign);
        tests.extend([
            build.compare(at_least, value, number(view.low)),
            build.compare(at_least, number(view.high), value),
        ]);
        if view.congruence.modulus > 1 {
            let wide = value.ty().with_int_width(128);
            let distance = build.binary(
                Opcode::Sub,
                build.old_resize(value, wide, sign == Signed),
                wide.int(view.congruence.remainder.into()),
            );
            let rest = build.binary(Opcode::SRem, distance, wide.int(view.congruence.modulus.into()));
            tests.push(build.compare(Predicate::Eq, rest, wide.int(0)));
        }
    }
    tests
}

/// Whether the value is as the fact says. `None` where that cannot be tested.
pub fn test<'ir>(
    value: Value<'ir>,
    fact: Fact<'ir>,
    function: Function<'ir>,
    build: &Builder<'_, 'ir>,
) -> Option<Value<'ir>> {
    let ty = value.ty();
    let tests = match fact {
        Fact::Nothing => vec![function.int_type(1).int(0)],
        _ if value.is_swift_error() => return None,
        Fact::Int(int) => int_tests(value, &int, build),
        Fact::Constant(constant) if ty.is_pointer() => vec![build.compare(Predicate::Eq, value, constant)],
        // A lane may be undefined.
        Fact::Constant(constant) if constant.is_well_defined() => {
            let bits = function.int_type(ty.bits().filter(|&bits| bits <= MOST_BITS)? as u32);
            vec![build.compare(Predicate::Eq, build.bitcast(value, bits), build.bitcast(constant, bits))]
        }
        Fact::Address(address) if function.module().pointer_width(ty.address_space()?) <= 64 => {
            let int = address.as_int(64).expect("a fact is never empty");
            int_tests(build.address_of(value, function.int_type(64)), &int, build)
        }
        _ => return None,
    };
    tests.into_iter().reduce(|a, b| build.binary(Opcode::And, a, b))
}
