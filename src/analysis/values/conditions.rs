//! Gives new nodes to the values that a branch, a switch or an assumption says something of.
//!
//! A branch on an undefined value is undefined behaviour, so a condition holds for every use of what it tests.

use rustc_hash::FxHashMap;

use super::build::{Builder, is_refinable};
use super::fact::Fact;
use super::transfer::{binary_of, cast_of};
use super::{ANYTHING, Id, Kind};
use crate::analysis::logic::implied_conditions;
use crate::domain::address::Address;
use crate::domain::int::{Bits, Int, Predicate};
use crate::ir::{Block, Call, Inst, Opcode, Value};

/// How far a condition is followed, through logic and then through arithmetic.
const DEPTH: u32 = 4;

pub type Cases<'ir> = FxHashMap<Block<'ir>, Int>;

/// For each destination of a switch but its default, the values that lead there.
pub fn cases_by_block(switch: Inst<'_>) -> Cases<'_> {
    let mut cases = Cases::default();
    for (value, to) in switch.cases() {
        if let Fact::Int(value) = Fact::of_constant(value) {
            cases.entry(to).and_modify(|all| *all = all.join(&value)).or_insert(value);
        }
    }
    cases.remove(&switch.block().successors().next().expect("a switch has a default"));
    cases
}

/// The operand that something follows for, from what is known of `value`.
fn source_of(value: Value<'_>) -> Option<Value<'_>> {
    let inst = value.as_inst()?;
    let is_reversible = match inst.opcode() {
        Opcode::PtrToInt => true,
        Opcode::Call | Opcode::Mul | Opcode::Shl | Opcode::UDiv | Opcode::SDiv => false,
        _ => cast_of(inst).is_some() || binary_of(inst).is_some(),
    };
    is_reversible.then(|| inst.operand(0)).filter(|&source| is_refinable(source))
}

/// Whether it, or a value behind it, has a use besides the condition.
fn is_worth_refining(value: Value<'_>, depth: u32) -> bool {
    value.has_more_uses_than(1)
        || (depth > 0 && source_of(value).is_some_and(|source| is_worth_refining(source, depth - 1)))
}

impl<'ir> Builder<'_, 'ir> {
    pub fn follow_edge(&mut self, terminator: Inst<'ir>, to: Block<'ir>, cases: Option<&Cases<'ir>>) {
        if terminator.opcode() == Opcode::Br {
            self.given_truth(terminator.operand(0), terminator.operand(2) == *to, DEPTH);
        } else if let Some(&values) = cases.and_then(|cases| cases.get(&to)) {
            self.given(terminator.operand(0), Fact::Int(values));
        } else if cases.is_some() {
            self.given_default(terminator, to);
        }
    }

    /// Small switches only: each case that leads elsewhere is one more node.
    fn given_default(&mut self, switch: Inst<'ir>, default: Block<'ir>) {
        let value = switch.operand(0);
        if switch.cases().nth(2 * DEPTH as usize).is_some() || !is_refinable(value) || !is_worth_refining(value, DEPTH)
        {
            return;
        }
        let mut excluded: Vec<_> = switch.cases().filter(|&(_, to)| to != default).map(|(case, _)| case).collect();
        excluded.sort_by_key(|case| case.as_unsigned());
        excluded.into_iter().for_each(|case| self.given_comparison(value, Predicate::Ne, case));
    }

    /// The node of one side of a select, where that is the side chosen.
    pub fn chosen(&mut self, select: Inst<'ir>, side: usize) -> Option<Id> {
        let (compare, value) =
            (select.operand(0).as_inst().filter(|inst| inst.opcode() == Opcode::ICmp)?, select.operand(side));
        let index = compare
            .operands()
            .position(|operand| operand == value)
            .filter(|_| value.ty().int_width().is_some() && is_refinable(value))?;
        // Unlike a branch, a select may test undef, and then give another value of it.
        compare.operands().all(Value::is_well_defined).then(|| {
            let predicate = if side == 1 { compare.old_predicate() } else { compare.old_predicate().negated() };
            let inputs = [self.id(value, None), self.id(compare.operand(1 - index), None)];
            self.add(value, Kind::Compared(if index == 0 { predicate } else { predicate.swapped() }), None, &inputs)
        })
    }

    /// A pointer that has been accessed is not null, nor is one that it lies inside the object of.
    pub fn accessed(&mut self, mut pointer: Value<'ir>) {
        if pointer.is_inbounds_gep() {
            pointer = pointer.operand(0);
        }
        if pointer.is_constant() || pointer.ty().address_space() != Some(0) || !pointer.has_more_uses_than(1) {
            return;
        }
        let own = self.id(pointer, None);
        let is_known = self
            .values
            .nodes
            .get(own as usize)
            .is_some_and(|node| node.kind == Kind::Given || node.value.operator() == Some(Opcode::Alloca));
        if !is_known {
            let inputs = [own, self.values.facts.fix(&Address::new(Bits::UNKNOWN, true).into())];
            let id = self.add(pointer, Kind::Given, None, &inputs);
            self.rebind(pointer, id);
        }
    }

    pub fn assume(&mut self, assume: Call<'ir>) {
        self.given_truth(assume.operand(0), true, DEPTH);
        assume.assumed_addresses().for_each(|(pointer, address)| self.given(pointer, address.into()));
    }

    /// The answer to a comparison, if a dominating condition on the same two values implies it. No fact of one value
    /// can say that it is less than another, or is not some address or some number in the middle of its range.
    pub fn settled(&mut self, compare: Inst<'ir>) -> Option<bool> {
        let (value, other) = (compare.operand(0), compare.operand(1));
        let mut id = is_refinable(value).then(|| self.id(value, None))?;
        for _ in 0..2 * DEPTH {
            match self.values.nodes.get(id as usize)?.kind {
                Kind::Compared(tested) if self.compared_with.get(&id) == Some(&other) => {
                    if let Some(truth) = tested.implies(compare.old_predicate()) {
                        return Some(truth);
                    }
                }
                Kind::Compared(_) | Kind::Given | Kind::Implied => {}
                _ => return None,
            }
            id = self.values.input(id, 0);
        }
        None
    }

    fn given_comparison(&mut self, value: Value<'ir>, predicate: Predicate, other: Value<'ir>) {
        let inputs = [self.id(value, None), self.id(other, None)];
        self.compared_with.insert(self.values.nodes.len() as Id, other);
        self.refine(value, Kind::Compared(predicate), inputs);
    }

    fn given(&mut self, value: Value<'ir>, fact: Fact<'ir>) {
        if is_refinable(value) && is_worth_refining(value, DEPTH) {
            let inputs = [self.id(value, None), self.values.facts.fix(&fact)];
            self.refine(value, Kind::Given, inputs);
        }
    }

    fn given_truth(&mut self, condition: Value<'ir>, truth: bool, depth: u32) {
        let inst = condition.as_inst().filter(|_| depth > 0);
        let parts = implied_conditions(condition, truth).take(if depth > 0 { 2 } else { 0 });
        if parts.len() == 0 || condition.has_more_uses_than(1) {
            self.given(condition, Fact::of_truth(Some(truth)));
        }
        parts.for_each(|(part, truth)| self.given_truth(part, truth, depth - 1));

        let Some(compare) = inst.filter(|inst| inst.opcode() == Opcode::ICmp) else { return };
        let predicate = if truth { compare.old_predicate() } else { compare.old_predicate().negated() };
        for (index, predicate) in [(0, predicate), (1, predicate.swapped())] {
            let value = compare.operand(index);
            if is_refinable(value) && is_worth_refining(value, DEPTH) {
                self.given_comparison(value, predicate, compare.operand(1 - index));
                if compare.flags().strict && !predicate.is_equality() {
                    self.given_comparison(value, predicate.with_other_sign(), compare.operand(1 - index));
                }
            }
        }
    }

    fn refine(&mut self, mut value: Value<'ir>, kind: Kind, inputs: [Id; 2]) {
        let mut id = self.add(value, kind, None, &inputs);
        self.rebind(value, id);
        for depth in (0..DEPTH).rev() {
            let Some(source) = source_of(value).filter(|&source| is_worth_refining(source, depth)) else { return };
            let other = if value.operand_count() > 1 { self.id(value.operand(1), None) } else { ANYTHING };
            let inputs = [self.id(source, None), id, other];
            id = self.add(value, Kind::Implied, None, &inputs);
            self.rebind(source, id);
            value = source;
        }
    }
}
