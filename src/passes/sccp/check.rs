//! The checking mode: every fact becomes a call of `void ferrule_check(int holds, int number)`, and nothing is improved.
//!
//! A fact does not hold of poison, so this is for programs that compute none, such as C before it is optimised.

use super::instructions::results;
use crate::analysis::values::{Fact, Values};
use crate::domain::int::Sign::{Signed, Unsigned};
use crate::domain::int::{Int, Predicate};
use crate::ir::{Builder, Editor, Inst, Opcode, Value};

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
                build.resize(value, wide, sign == Signed),
                wide.int(view.congruence.remainder.into()),
            );
            let rest = build.binary(Opcode::SRem, distance, wide.int(view.congruence.modulus.into()));
            tests.push(build.compare(Predicate::Eq, rest, wide.int(0)));
        }
    }
    tests
}

struct Checker<'a, 'ir> {
    editor: &'a mut Editor<'ir>,
    count: i64,
}

impl<'ir> Checker<'_, 'ir> {
    fn assert(&mut self, value: Value<'ir>, fact: Fact<'ir>, before: Inst<'ir>) {
        let (ty, function) = (value.ty(), before.function());
        let is_comparable = !ty.is_vector() && (ty.int_width().is_some() || ty.address_space().is_some());
        let build = self.editor.build_before(before);
        let tests = match fact {
            Fact::Nothing => vec![function.int_type(1).int(0)],
            Fact::Int(int) => int_tests(value, &int, &build),
            Fact::Constant(constant) if is_comparable => vec![build.compare(Predicate::Eq, value, constant)],
            Fact::Constant(constant) if ty.bits().is_some() => {
                let bits = function.int_type(ty.bits().expect("it has a size") as u32);
                vec![build.compare(Predicate::Eq, build.bitcast(value, bits), build.bitcast(constant, bits))]
            }
            Fact::Address(address) => int_tests(
                build.address_of(value, function.int_type(64)),
                &address.as_int(64).expect("a fact is never empty"),
                &build,
            ),
            _ => return,
        };
        let holds = tests.into_iter().reduce(|a, b| build.binary(Opcode::And, a, b)).expect("there is a test");
        self.count += 1;
        build.call_external(
            c"ferrule_check",
            &[build.resize(holds, function.int_type(32), false), function.int_type(32).int(self.count)],
        );
    }
}

pub fn insert_assertions<'ir>(values: &Values<'ir>, editor: &mut Editor<'ir>) {
    let mut checker = Checker { editor, count: 0 };
    for body in &values.bodies {
        for &(user, index, id) in body.refined_uses.iter().filter(|(user, ..)| !user.is_exception_pad()) {
            checker.assert(user.operand(index), values.fact(id), user);
        }
        for id in results(values, body).filter(|&id| values.nodes[id as usize].field.is_none()) {
            let value = values.nodes[id as usize].value;
            let after = value.as_inst().map_or(body.function.entry().first_insertion_point(), Inst::point_after);
            match (values.fact(id), after) {
                // Other facts rest on this replacement.
                (Fact::OrUndef(constant), _) => checker.editor.replace_with_constant(value, constant),
                (fact, Some(after)) => checker.assert(value, fact, after),
                _ => {}
            }
        }
        for (_, block) in body.blocks.iter().enumerate().filter(|&(index, _)| !values.block_runs(body, index)) {
            block.first_insertion_point().into_iter().for_each(|top| checker.assert(**block, Fact::Nothing, top));
        }
    }
}
