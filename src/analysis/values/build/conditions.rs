//! Gives new nodes to the values that a branch, a switch, an assumption or an access says something of.
//!
//! A branch on an undefined value is undefined behaviour, so a condition holds for every use of what it tests. A fact
//! that says "or undef" is not narrowed all the same, since other facts may rest on its being replaced.

use rustc_hash::FxHashMap;

use super::builder::Builder;
use super::recomputing::is_recomputable;
use crate::analysis::definedness::is_never_undef;
use crate::analysis::logic::implied_conditions;
use crate::analysis::values::fact::{Fact, small_width, wide_width};
use crate::analysis::values::ids::{NodeId, Source};
use crate::analysis::values::node::Kind;
use crate::domain::int::{Int, Predicate};
use crate::ir::{Assumption, Block, Branch, Compare, Inst, Opcode, Select, Switch, Value, View};

/// How far a condition is followed, through logic and then through arithmetic.
const DEPTH: u32 = 4;
/// The default of a larger switch learns nothing, since each case that leads elsewhere is one more node.
const MOST_EXCLUDED_CASES: usize = 8;
/// How many of the conditions on a value are searched for one that decides a comparison.
const MOST_EARLIER_CONDITIONS: usize = 8;

/// What a terminator tests to choose among its edges.
pub enum Test<'ir> {
    Branch(Branch<'ir>),
    Switch {
        switch: Switch<'ir>,
        /// For each destination but the default, the values that lead there.
        cases: FxHashMap<Block<'ir>, Int>,
    },
}

impl<'ir> Test<'ir> {
    pub fn of(terminator: Inst<'ir>) -> Option<Self> {
        match terminator.view() {
            View::Branch(branch) => Some(Self::Branch(branch)),
            View::Switch(switch) => Some(Self::Switch { switch, cases: cases_by_destination(switch) }),
            _ => None,
        }
    }
}

fn cases_by_destination(switch: Switch<'_>) -> FxHashMap<Block<'_>, Int> {
    let mut cases = FxHashMap::<_, Int>::default();
    for (case, to) in switch.cases() {
        if let Fact::Int(case) = Fact::of_constant(case) {
            cases.entry(to).and_modify(|all| *all = all.join(&case)).or_insert(case);
        }
    }
    cases.remove(&switch.default());
    cases
}

/// `value predicate other` holds.
#[derive(Clone, Copy)]
struct Relation<'ir> {
    value: Value<'ir>,
    predicate: Predicate,
    other: Value<'ir>,
}

/// What a comparison with that truth says of its left operand, and of its right.
fn relations(compare: Compare<'_>, truth: bool) -> [Relation<'_>; 2] {
    let predicate = if truth { compare.predicate() } else { compare.predicate().negated() };
    [
        Relation { value: compare.left(), predicate, other: compare.right() },
        Relation { value: compare.right(), predicate: predicate.swapped(), other: compare.left() },
    ]
}

/// An operand of which an instruction's result says something, given the other.
#[derive(Clone, Copy)]
struct Reversal<'ir> {
    operand: Value<'ir>,
    other: Option<Value<'ir>>,
}

/// A cast's source or a binary operator's left operand, and its right where their order does not matter.
fn reversals(value: Value<'_>) -> impl Iterator<Item = Reversal<'_>> {
    use Opcode::*;
    let opcode = value.as_inst().filter(|inst| small_width(inst.ty()).is_some()).map(Inst::opcode);
    let steps = match (opcode, value.as_cast(), value.as_binary()) {
        (Some(Trunc | ZExt | SExt | PtrToInt), Some(cast), _) => {
            [Some(Reversal { operand: cast.source(), other: None }), None]
        }
        (Some(opcode @ (Add | Sub | URem | SRem | LShr | AShr | And | Or | Xor)), _, Some(binary)) => {
            let left = Reversal { operand: binary.left(), other: Some(binary.right()) };
            let right = Reversal { operand: binary.right(), other: Some(binary.left()) };
            // `learn_truth` follows logic to both its parts.
            let has_both = matches!(opcode, Add | Or) && value.ty().int_width() != Some(1);
            [Some(left), has_both.then_some(right)]
        }
        _ => [None, None],
    };
    steps.into_iter().flatten().filter(|step| is_refinable(step.operand) && wide_width(step.operand.ty()).is_none())
}

fn is_refinable(value: Value<'_>) -> bool {
    let ty = value.ty();
    !value.is_constant() && (ty.is_pointer() || small_width(ty).or(wide_width(ty)).is_some())
}

/// Whether it, or a value at most `depth` steps behind it, has a use besides the condition.
fn has_other_use(value: Value<'_>, depth: u32) -> bool {
    value.has_more_uses_than(1) || (depth > 0 && reversals(value).any(|step| has_other_use(step.operand, depth - 1)))
}

/// Whether the one is the other or an operand of it, or the two share an operand.
fn are_near<'ir>(first: Value<'ir>, second: Value<'ir>) -> bool {
    let near = |value: Value<'ir>| {
        let operands =
            value.as_inst().filter(|&inst| is_recomputable(inst)).into_iter().flat_map(|inst| inst.operands());
        operands.chain([value]).filter(|value| !value.is_constant())
    };
    near(first).any(|one| near(second).any(|other| one == other))
}

fn is_worth_refining(value: Value<'_>) -> bool {
    is_refinable(value) && has_other_use(value, DEPTH)
}

impl<'ir> Builder<'_, 'ir> {
    /// Learns what holds on the edge to `to`, which must not be the terminator's only successor.
    pub fn learn_from_edge(&mut self, test: &Test<'ir>, to: Block<'ir>) {
        match test {
            Test::Branch(branch) => self.learn_truth(branch.condition(), branch.if_true() == to, DEPTH),
            Test::Switch { switch, cases } => match cases.get(&to) {
                Some(&values) => self.learn_fact(switch.condition(), &Fact::Int(values)),
                None => self.learn_from_default(*switch, to),
            },
        }
    }

    fn learn_from_default(&mut self, switch: Switch<'ir>, default: Block<'ir>) {
        let value = switch.condition();
        if switch.cases().nth(MOST_EXCLUDED_CASES).is_some() || !is_worth_refining(value) {
            return;
        }
        let mut excluded: Vec<_> = switch.cases().filter(|&(_, to)| to != default).map(|(case, _)| case).collect();
        // A range can lose only its ends, so 0, 1 and 2 must go in that order.
        excluded.sort_by_key(|case| case.as_unsigned());
        for case in excluded {
            self.learn_relation(Relation { value, predicate: Predicate::Ne, other: case });
        }
    }

    pub fn learn_from_assumption(&mut self, assumption: Assumption<'ir>) {
        self.learn_truth(assumption.condition(), true, DEPTH);
        for (pointer, address) in assumption.addresses() {
            self.learn_fact(pointer, &address.into());
        }
    }

    /// A pointer that has been accessed is not null, nor is one that it lies inside the object of.
    pub fn learn_from_access(&mut self, address: Value<'ir>) {
        let pointer = address.as_gep().filter(|gep| gep.is_inbounds()).map_or(address, |gep| gep.base());
        // In other spaces, an object may lie at zero.
        if pointer.is_constant() || pointer.ty().address_space() != Some(0) || !pointer.has_more_uses_than(1) {
            return;
        }
        let before = self.bindings.node_of(pointer);
        // Most often a `Given` is from an earlier access, and another would add nothing.
        let is_known = before.map(|id| self.values.node(id)).is_some_and(|node| {
            matches!(node.kind, Kind::Given { .. }) || node.value.operator() == Some(Opcode::Alloca)
        });
        if !is_known {
            let known = self.fixed(&Fact::non_null());
            let node = self.add(pointer, Kind::Given { before: before.into(), known });
            self.bindings.refine(pointer, node);
            if before.is_none() {
                self.merely_accessed.insert(node);
            }
        }
    }

    /// What stands for each arm of a select where that arm is chosen, if the condition may say something of one.
    pub fn chosen_arms(&mut self, select: Select<'ir>) -> Option<[Source; 2]> {
        let compare = select.condition().as_compare()?;
        small_width(select.ty())?;
        let is_tested = |arm| compare.operands().any(|operand| are_near(arm, operand));
        // Unlike a branch, a select may test undef, and then give another value of it.
        if !(is_tested(select.if_true()) || is_tested(select.if_false())) || !is_never_undef(**compare) {
            return None;
        }
        Some([true, false].map(|truth| {
            let (arm, mark) = (select.arm_use(truth).value(), self.bindings.mark());
            if is_tested(arm) {
                self.learn_from_comparison(compare, truth);
                self.refresh(arm);
            }
            let chosen = self.source_of(arm);
            self.bindings.undo_to(mark);
            chosen
        }))
    }

    /// The answer to a comparison, if a dominating condition on the same two values implies it. No fact of one value
    /// can say that it is less than another, or is not some address or some number in the middle of its range.
    pub fn known_answer(&self, compare: Compare<'ir>) -> Option<bool> {
        let mut id = self.bindings.node_of(compare.left())?;
        for _ in 0..MOST_EARLIER_CONDITIONS {
            let kind = self.values.node(id).kind;
            if let Kind::Compared { predicate: tested, .. } = kind
                && self.compared_with.get(&id) == Some(&compare.right())
                && let Some(answer) = tested.implies(compare.predicate())
            {
                return Some(answer);
            }
            id = kind.narrowed()?.node()?;
        }
        None
    }

    /// Follows a condition through at most `depth` levels of logic, to the comparisons in it.
    fn learn_truth(&mut self, condition: Value<'ir>, truth: bool, depth: u32) {
        if depth == 0 {
            return self.learn_fact(condition, &Fact::of_truth(truth));
        }
        let parts = implied_conditions(condition, truth);
        // Logic that has no other use matters only through its parts.
        if parts.len() == 0 || condition.has_more_uses_than(1) {
            self.learn_fact(condition, &Fact::of_truth(truth));
        }
        for (part, truth) in parts {
            self.learn_truth(part, truth, depth - 1);
        }
        if let Some(compare) = condition.as_compare() {
            self.learn_from_comparison(compare, truth);
        }
    }

    fn learn_from_comparison(&mut self, compare: Compare<'ir>, truth: bool) {
        for relation in relations(compare, truth) {
            if !is_worth_refining(relation.value) {
                continue;
            }
            self.learn_relation(relation);
            // On a comparison, `strict` is `samesign`. With that, the signed and the unsigned order agree.
            if compare.flags().strict && !relation.predicate.is_equality() {
                self.learn_relation(Relation { predicate: relation.predicate.with_other_sign(), ..relation });
            }
        }
    }

    fn learn_relation(&mut self, Relation { value, predicate, other }: Relation<'ir>) {
        self.refresh(value);
        self.refresh(other);
        let kind = Kind::Compared { before: self.source_of(value), predicate, other: self.source_of(other) };
        let node = self.add(value, kind);
        self.compared_with.insert(node, other);
        self.refine_backwards(value, node, DEPTH);
    }

    fn learn_fact(&mut self, value: Value<'ir>, fact: &Fact<'ir>) {
        if is_worth_refining(value) {
            let kind = Kind::Given { before: self.source_of(value), known: self.fixed(fact) };
            let node = self.add(value, kind);
            self.refine_backwards(value, node, DEPTH);
        }
    }

    /// Makes the node stand for the value, and carries what it says back through the arithmetic that made the value:
    /// from `x - 10 <u 5` to `x`.
    fn refine_backwards(&mut self, value: Value<'ir>, result: NodeId, depth: u32) {
        self.bindings.refine(value, result);
        let Some(depth) = depth.checked_sub(1) else { return };
        for step in reversals(value).filter(|step| has_other_use(step.operand, depth)) {
            let other = step.other.map_or(Source::Unknown, |other| self.source_of(other));
            let before = self.source_of(step.operand);
            let node = self.add(value, Kind::Implied { before, result, other });
            self.refine_backwards(step.operand, node, depth);
        }
    }
}
