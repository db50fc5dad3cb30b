//! The search for a proof: depth first, to a depth that is raised for as long as steps are left.
//!
//! **Phis.** Where the latest atoms are the phis of one block, the goal holds if it holds on each edge into that block,
//! of the operands that come by it. On an edge from below the block, the goal itself may be assumed of the phis. That is
//! an induction on the trips since the loop was last entered, through which all the goal's other atoms stay as they are.

use std::hash::BuildHasher;

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::atoms::{Atom, AtomId, Atoms, Rank, Sum};
use super::counters::in_step;
use super::rules::{Bound, Case, Holds};
use super::scope::{BoundId, Context, Scope};
use crate::analysis::cfg::BlockId;
use crate::analysis::values::graph::Values;
use crate::analysis::values::ids::{BodyId, NodeId};
use crate::domain::int::Predicate::{self, *};
use crate::ir::{Argument, Call, Compare, Function, Value};

/// For one comparison. A step is a goal that the ranges do not settle.
const MOST_STEPS: usize = 1024;
/// A comparison always gets these. It gets more while some are left of those that its function has to spare.
const FEWEST_STEPS: usize = 24;
/// For each of a function's instructions.
const SPARE_STEPS: usize = 3;
const DEPTHS: [usize; 3] = [4, 6, 9];
/// A phi with more edges is not followed, nor an argument of a function with more calls.
const MOST_WAYS: usize = 16;

pub struct Search<'a, 'ir> {
    values: &'a Values<'ir>,
    bodies: FxHashMap<Function<'ir>, BodyId>,
    scopes: SecondaryMap<BodyId, Option<usize>>,
    built: Vec<Scope<'a, 'ir>>,
    steps_left: usize,
    spare_steps: SecondaryMap<BodyId, Option<usize>>,
    /// Whether the depth, and not a want of rules, has ended some line of the search.
    is_cut_short: bool,
    /// What the lines that are being followed have used. None is used twice on one line at one place.
    used: Vec<Step>,
    /// By a hash of a goal and its place, the depth to which it has failed. A collision can only lose a proof.
    failures: FxHashMap<u64, usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Step {
    Known(BoundId),
    Rule(AtomId, usize),
    Counters(AtomId, AtomId),
}

/// Where a goal is to be shown.
#[derive(Clone, Copy)]
struct Place<'c> {
    body: BodyId,
    context: &'c Context,
    /// Those bounds of the context that an induction assumes.
    assumed: &'c [BoundId],
    /// Where this place's part of `used` starts.
    first_step: usize,
    depth: usize,
}

impl<'a, 'ir> Search<'a, 'ir> {
    pub fn new(values: &'a Values<'ir>) -> Self {
        Self {
            values,
            bodies: FxHashMap::default(),
            scopes: SecondaryMap::new(),
            built: Vec::new(),
            steps_left: 0,
            spare_steps: SecondaryMap::new(),
            is_cut_short: false,
            used: Vec::new(),
            failures: FxHashMap::default(),
        }
    }

    #[inline]
    fn scope(&mut self, body: BodyId) -> &mut Scope<'a, 'ir> {
        let index = *self.scopes[body].get_or_insert_with(|| {
            self.built.push(Scope::new(Atoms::new(self.values, &self.values.bodies[body])));
            self.built.len() - 1
        });
        &mut self.built[index]
    }

    /// The comparison's node, if its answer is not known yet.
    pub fn open_node(&mut self, body: BodyId, compare: Compare<'ir>) -> Option<NodeId> {
        self.scope(body).atoms.node_of(**compare).filter(|&node| self.values.is_anything(node))
    }

    pub fn proves(&mut self, body: BodyId, compare: Compare<'ir>, truth: bool) -> bool {
        let predicate = if truth { compare.predicate() } else { compare.predicate().negated() };
        let orders: &[Predicate] = match predicate {
            Eq => &[],
            Ne => &[Ult, Ugt],
            _ => &[predicate],
        };
        let goals: SmallVec<[_; 2]> =
            orders.iter().filter_map(|&order| self.scope(body).order(compare, order)).collect();
        if goals.is_empty() {
            return false;
        }
        let context = self.scope(body).context_at(*compare);
        let size = self.scope(body).atoms.numbering.instructions().len();
        let spare = self.spare_steps[body].unwrap_or(2 * MOST_STEPS + SPARE_STEPS * size);
        let allowed = (spare / 2).clamp(FEWEST_STEPS, MOST_STEPS);
        self.steps_left = allowed;
        let is_proved = self.deepen(&goals, body, &context);
        self.spare_steps[body] = Some(spare.saturating_sub(allowed - self.steps_left));
        is_proved
    }

    /// Whether one of the goals holds.
    fn deepen(&mut self, goals: &[Sum], body: BodyId, context: &Context) -> bool {
        self.failures.clear();
        for depth in DEPTHS {
            self.is_cut_short = false;
            let place = Place { body, context, assumed: &[], first_step: 0, depth };
            if goals.iter().any(|&goal| self.holds(goal, place)) {
                return true;
            }
            if !self.is_cut_short || self.steps_left == 0 {
                break;
            }
        }
        false
    }

    /// Whether the goal is never negative there.
    fn holds(&mut self, goal: Sum, place: Place<'_>) -> bool {
        let atoms = &self.scope(place.body).atoms;
        if let Some(answer) = atoms.settles(&goal) {
            return answer;
        }
        let goal = goal.loosest(|atom| atoms[atom].extent);
        let key = FxBuildHasher.hash_one((&goal, place.body, place.context.identity()));
        let failed_to = self.failures.get(&key).copied().unwrap_or(0);
        if failed_to >= place.depth || self.steps_left == 0 {
            self.is_cut_short |= failed_to != usize::MAX;
            return false;
        }
        self.steps_left -= 1;

        // While it is being tried, it is no help to itself.
        self.failures.insert(key, usize::MAX);
        let was_cut_short = std::mem::take(&mut self.is_cut_short);
        let holds = self.holds_by_latest(&goal, Place { depth: place.depth - 1, ..place });
        if holds || self.is_cut_short {
            self.failures.insert(key, if holds { 0 } else { place.depth });
        }
        self.is_cut_short |= was_cut_short;
        holds
    }

    fn holds_by_latest(&mut self, goal: &Sum, place: Place<'_>) -> bool {
        let atoms = &self.scope(place.body).atoms;
        let rank = atoms.rank_of(goal).expect("the ranges settle a number");
        let latest: SmallVec<[_; 4]> = goal.unknowns().filter(|&atom| atoms[atom].rank == rank).collect();
        let is_bounded = |atom| {
            self.holds_by_context(goal, atom, place)
                || self.holds_by_definition(goal, atom, place)
                || self.holds_by_range(goal, atom, place)
        };
        latest.iter().copied().any(is_bounded)
            || match rank {
                Rank { block: None, .. } => self.holds_at_calls(goal, place),
                Rank { block: Some(block), place: 0 } => {
                    self.holds_on_edges(goal, &latest, block, place)
                        || latest.iter().any(|&atom| self.holds_by_counters(goal, atom, place))
                }
                _ => false,
            }
    }
}

/// Steps that stay at one place.
impl<'ir> Search<'_, 'ir> {
    fn holds_by(&mut self, goal: &Sum, atom: AtomId, bound: &Bound, step: Step, place: Place<'_>) -> bool {
        if self.steps_left == 0 || self.used[place.first_step..].contains(&step) {
            return false;
        }
        let Some(rest) = goal.eliminated(atom, &bound.sum) else { return false };
        self.used.push(step);
        let holds = self.holds(rest, place) && bound.given.is_none_or(|given| self.holds(given, place));
        self.used.pop();
        holds
    }

    fn holds_by_context(&mut self, goal: &Sum, atom: AtomId, place: Place<'_>) -> bool {
        let sign = goal.factor(atom).signum();
        for id in place.context.mentioning(atom) {
            let Scope { atoms, bounds, .. } = self.scope(place.body);
            let bound = &bounds[id];
            // An assumption says nothing if one of its phis is poison, and only those in the goal cannot be.
            let is_no_poison = |other: AtomId| atoms[other].rank < atoms[atom].rank || goal.factor(other) != 0;
            let applies = bound.sum.factor(atom).signum() == sign
                && (!place.assumed.contains(&id) || bound.sum.unknowns().all(is_no_poison));
            if let Some(bound) = applies.then_some(*bound)
                && self.holds_by(goal, atom, &bound, Step::Known(id), place)
            {
                return true;
            }
        }
        false
    }

    fn holds_by_definition(&mut self, goal: &Sum, atom: AtomId, place: Place<'_>) -> bool {
        let rules = self.scope(place.body).rules(atom);
        let is_dead_end = rules.bare_twin.is_some_and(|twin| place.context.mentioning(twin).is_empty());
        let bounds = rules.bounds.iter().chain(rules.by_other_reading.iter().filter(|_| !is_dead_end));
        let sign = goal.factor(atom).signum();
        let mut suited = bounds.enumerate().filter(|(_, bound)| bound.sum.factor(atom).signum() == sign);
        suited.any(|(index, bound)| self.holds_by(goal, atom, bound, Step::Rule(atom, index), place))
            || rules.cases.as_ref().is_some_and(|cases| cases.iter().all(|case| self.holds_in(goal, atom, case, place)))
    }

    fn holds_in(&mut self, goal: &Sum, atom: AtomId, case: &Case<'ir>, place: Place<'_>) -> bool {
        let Some(rest) = goal.substituted(&[(atom, case.value)]) else { return false };
        let scope = self.scope(place.body);
        if let Some(answer) = scope.atoms.settles(&rest) {
            return answer;
        }
        let learnt = match &case.holds {
            Holds::Condition(condition, truth) => scope.learn(*condition, *truth),
            Holds::NotNegative(sum) => [scope.add((*sum).into())].into_iter().collect(),
        };
        let context = scope.context_with(&learnt, place.context);
        self.holds(rest, Place { context: &context, ..place })
    }

    /// This takes an atom away and brings in none, so it costs no depth.
    fn holds_by_range(&mut self, goal: &Sum, atom: AtomId, place: Place<'_>) -> bool {
        let extent = self.scope(place.body).atoms[atom].extent;
        let worst = Sum::number(if goal.factor(atom) > 0 { extent.low } else { extent.high });
        goal.substituted(&[(atom, worst)])
            .is_some_and(|rest| self.holds(rest, Place { depth: place.depth + 1, ..place }))
    }

    /// Two counters of one loop have made equally many steps, if neither has wrapped. That is shown by induction.
    fn holds_by_counters(&mut self, goal: &Sum, atom: AtomId, place: Place<'_>) -> bool {
        let Scope { atoms, bounds, .. } = self.scope(place.body);
        // One that a condition tests is not poison.
        let tested = place.context.bounds().filter(|id| !place.assumed.contains(id));
        let tested = tested.flat_map(|id| bounds[id].sum.unknowns());
        let mut others: SmallVec<[_; 4]> =
            tested.filter(|&other| other != atom && atoms[other].rank == atoms[atom].rank).collect();
        others.sort_unstable();
        others.dedup();
        others.into_iter().any(|other| {
            let Some(sum) = in_step(atom, other, &mut self.scope(place.body).atoms) else { return false };
            let sum = if sum.factor(atom).signum() == goal.factor(atom).signum() { sum } else { sum.negated() };
            self.holds_by(goal, atom, &Bound { sum, given: Some(sum) }, Step::Counters(atom, other), place)
        })
    }
}

/// Steps to the places that the values come from.
impl<'ir> Search<'_, 'ir> {
    fn holds_on_edges(&mut self, goal: &Sum, phis: &[AtomId], to: BlockId, place: Place<'_>) -> bool {
        let (values, atoms) = (self.values, &self.scope(place.body).atoms);
        if atoms[phis[0]].value.operand_count() > MOST_WAYS {
            return false;
        }
        let runs = |&from: &BlockId| values.edge_runs(&values.bodies[place.body], &atoms.cfg, from, to);
        let sources: SmallVec<[_; 4]> = atoms.cfg.predecessors(to).iter().copied().filter(runs).collect();
        sources.into_iter().all(|from| self.holds_on_edge(goal, phis, [from, to], place))
    }

    fn holds_on_edge(&mut self, goal: &Sum, phis: &[AtomId], [from, to]: [BlockId; 2], place: Place<'_>) -> bool {
        let first_step = self.used.len();
        let scope = self.scope(place.body);
        let incoming: Option<SmallVec<[_; 2]>> =
            phis.iter().map(|&phi| Some((phi, scope.atoms.incoming(phi, from)?))).collect();
        let Some(rest) = incoming.and_then(|incoming| goal.substituted(&incoming)) else { return false };
        if let Some(answer) = scope.atoms.settles(&rest) {
            return answer;
        }
        if place.depth == 0 {
            self.is_cut_short = true;
            return false;
        }
        let assumption = scope.atoms.cfg.dominates(to, from).then(|| scope.add((*goal).into()));
        let assumed: SmallVec<[_; 4]> = place.assumed.iter().copied().chain(assumption).collect();
        let context = scope.context_on_edge([from, to], assumption, place.context);
        self.holds(rest, Place { context: &context, assumed: &assumed, first_step, ..place })
    }

    /// For a goal of arguments alone.
    fn holds_at_calls(&mut self, goal: &Sum, place: Place<'_>) -> bool {
        let values = self.values;
        let followed = values.interfaces.get(place.body).filter(|interface| interface.arguments.is_some());
        let Some(function) = followed.map(|interface| interface.function) else { return false };
        if function.has_more_uses_than(MOST_WAYS) {
            return false;
        }
        if self.bodies.is_empty() {
            self.bodies.extend(values.bodies.iter().map(|(id, body)| (body.function, id)));
        }
        let mut calls = function.users().map(|user| user.as_inst().and_then(|inst| inst.as_call()));
        calls.all(|call| self.holds_at_call(goal, call.expect("all its uses are calls"), place))
    }

    fn holds_at_call(&mut self, goal: &Sum, call: Call<'ir>, place: Place<'_>) -> bool {
        let (values, caller) = (self.values, self.bodies[&call.function()]);
        let runs =
            values.is_called(&values.bodies[caller]) && self.scope(caller).atoms.cfg.id_of(call.block()).is_some();
        if !runs {
            return true;
        }
        let mut passed = SmallVec::<[_; 2]>::new();
        for atom in goal.unknowns() {
            let Atom { value, sign, .. } = self.scope(place.body).atoms[atom];
            let argument = passed_for(value.as_argument().expect("it ranks first"), call);
            let Some(sum) = argument.and_then(|argument| self.scope(caller).atoms.sum(argument, sign)) else {
                return false;
            };
            passed.push((atom, sum));
        }
        let Some(rest) = goal.substituted(&passed) else { return false };
        let context = self.scope(caller).context_at(*call);
        self.holds(rest, Place { body: caller, context: &context, assumed: &[], first_step: self.used.len(), ..place })
    }
}

/// `None` for a pointer, of which the callee may get another: that of a copy.
fn passed_for<'ir>(parameter: Argument<'ir>, call: Call<'ir>) -> Option<Value<'ir>> {
    Some(call.argument(parameter.position()).value()).filter(|passed| !passed.ty().is_pointer())
}
