//! Proves the remainder of a word by the width, from known bits and from the program's own tests.

use super::forms::{Sum, Variable, VariableId};
use super::function::Outline;
use super::guards::Guards;
use crate::domain::polynomial::Term;
use crate::ir::{Editor, Inst};

/// `guards` are those of the block of `context`.
pub fn known_remainder<'ir>(
    sum: &Sum,
    width: i64,
    context: Inst<'ir>,
    guards: &Guards,
    outline: &Outline<'ir>,
    editor: &Editor<'ir>,
) -> Option<i64> {
    let mut rest = sum.modulo(width as u32);
    for aligned in guards.aligned.iter().filter(|aligned| aligned.terms().len() > 1) {
        if aligned.terms().iter().all(|term| rest.terms().contains(term)) {
            rest = rest.minus(aligned);
        }
    }
    let low_bits = |variable: VariableId| {
        let mut tested = guards.aligned.iter().filter_map(|aligned| Sum::variable(variable).minus(aligned).as_number());
        if let Some(value) = tested.next() {
            return LowBits { count: width.ilog2(), value };
        }
        let known = match outline.forms.variable(variable) {
            Variable::Value(value) => editor.known_bits(value, context),
            // What holds of all its values holds of the first. An assumption in the loop speaks only of a later one.
            Variable::Start(phi) => editor.known_bits(**phi, *phi),
            Variable::Trip(_) => return LowBits { count: 0, value: 0 },
        };
        LowBits { count: (known.zeros | known.ones).trailing_ones().min(32), value: known.ones as u32 }
    };
    let mut remainder = rest.constant();
    for term in rest.terms() {
        remainder = remainder.wrapping_add(term_remainder(term, width, low_bits)?);
    }
    Some(i64::from(remainder) % width)
}

/// The lowest `count` bits of a word are those of `value`.
struct LowBits {
    count: u32,
    value: u32,
}

fn term_remainder(term: &Term<VariableId>, width: i64, low_bits: impl Fn(VariableId) -> LowBits) -> Option<u32> {
    let wanted = width.ilog2() - term.coefficient.trailing_zeros();
    let factors: Vec<_> = term.factors.iter().map(|&factor| low_bits(factor)).collect();
    if factors.iter().all(|factor| factor.count >= wanted) {
        return Some(factors.iter().fold(term.coefficient, |product, factor| product.wrapping_mul(factor.value)));
    }
    let zeros: u32 = factors.iter().map(|factor| factor.value.trailing_zeros().min(factor.count)).sum();
    (zeros >= wanted).then_some(0)
}
