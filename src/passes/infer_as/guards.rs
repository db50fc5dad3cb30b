//! Parts of a function in which a pointer has been tested, and found to be in one space.
//!
//! A test holds in whatever its start dominates. It holds for every pointer that differs from the tested one only by
//! `inbounds` offsets, since those stay in one object.

use rustc_hash::FxHashMap;

use super::bases::strip_inbounds_offsets;
use super::rules::Rules;
use crate::analysis::logic::implied_conditions;
use crate::ir::{Assumption, Block, Dominators, Inst, Numbering, Use, Value};

/// How many branches on the way into a block are followed.
const MOST_BRANCHES: u32 = 4;
/// How many levels of `and`, `or` and `not` are followed in a condition.
const MOST_LOGIC: u32 = 4;

/// A pointer that is in `space` from `start` on.
pub struct Test<'ir> {
    pointer: Value<'ir>,
    space: u32,
    start: Inst<'ir>,
}

/// The answer to whether a pointer is in a space.
struct Outcome<'ir> {
    question: Value<'ir>,
    pointer: Value<'ir>,
    space: u32,
    is_inside: bool,
}

impl<'ir> Outcome<'ir> {
    /// For a condition that has that truth, if it is a test of a flat pointer's space.
    fn of(condition: Value<'ir>, truth: bool, rules: &Rules<'ir>) -> Option<Self> {
        let (pointer, space) = rules.target.predicated_space(condition)?;
        (rules.is_flat(pointer) && !pointer.is_constant()).then_some(Self {
            question: condition,
            pointer,
            space,
            is_inside: truth,
        })
    }

    /// The space that the pointer is then in. A failed test tells that only together with others.
    fn space_among(&self, all: &[Self], rules: &Rules<'ir>) -> Option<u32> {
        if self.is_inside {
            return Some(self.space);
        }
        let failed = all.iter().filter(|other| other.pointer == self.pointer && !other.is_inside);
        let excluded: Vec<_> = failed.map(|other| other.space).collect();
        rules.space_by_exclusion(&excluded)
    }
}

impl<'ir> Test<'ir> {
    /// What a function's assumptions say, given in their order. Those of one block exclude spaces together, since
    /// InstCombine splits an assumption of `!is_shared && !is_private` in two.
    pub fn assumed(assumptions: &[Assumption<'ir>], rules: &Rules<'ir>) -> Vec<Self> {
        let mut tests = Vec::new();
        let mut excluded: FxHashMap<(Block<'ir>, Value<'ir>), Vec<u32>> = FxHashMap::default();
        for assumption in assumptions {
            let Some(start) = assumption.next() else { continue };
            for Outcome { pointer, space, is_inside, .. } in outcomes_if_true(assumption.condition(), rules) {
                let found = if is_inside {
                    Some(space)
                } else {
                    let spaces = excluded.entry((start.block(), pointer)).or_default();
                    if !spaces.contains(&space) {
                        spaces.push(space);
                    }
                    rules.space_by_exclusion(spaces)
                };
                if let Some(space) = found.filter(|&space| rules.can_rely_on_test(space)) {
                    tests.push(Self { pointer, space, start });
                }
            }
        }
        tests
    }

    /// What the branch into a block has found. Only a block with one way in can rely on that.
    pub fn on_entering(block: Block<'ir>, rules: &Rules<'ir>) -> Vec<Self> {
        let mut outcomes = Vec::new();
        let mut earlier = step_back(block, rules, &mut outcomes);
        let own_count = outcomes.len();
        // Earlier branches give tests of their own blocks. Here they only help to exclude spaces.
        for _ in 1..MOST_BRANCHES {
            let Some(block) = earlier else { break };
            earlier = step_back(block, rules, &mut outcomes);
        }
        let test = |outcome: &Outcome<'ir>| {
            let space = outcome.space_among(&outcomes, rules)?;
            let start = block.first_insertion_point()?;
            rules.can_rely_on_test(space).then_some(Self { pointer: outcome.pointer, space, start })
        };
        outcomes[..own_count].iter().filter_map(test).collect()
    }
}

/// The tests of a pointer's space whose answers follow from the truth of a condition.
pub fn answered_by<'ir>(condition: Value<'ir>, rules: &Rules<'ir>) -> Vec<Value<'ir>> {
    outcomes_if_true(condition, rules).iter().map(|outcome| outcome.question).collect()
}

fn outcomes_if_true<'ir>(condition: Value<'ir>, rules: &Rules<'ir>) -> Vec<Outcome<'ir>> {
    let mut outcomes = Vec::new();
    add_outcomes(condition, true, MOST_LOGIC, rules, &mut outcomes);
    outcomes
}

/// If only one edge leads to the block, adds the outcomes that taking it implies, and gives the block that it leaves.
fn step_back<'ir>(block: Block<'ir>, rules: &Rules<'ir>, outcomes: &mut Vec<Outcome<'ir>>) -> Option<Block<'ir>> {
    if block.has_more_uses_than(1) {
        return None;
    }
    let from = block.predecessors().next()?;
    if let Some(branch) = from.terminator().as_branch() {
        add_outcomes(branch.condition(), branch.if_true() == block, MOST_LOGIC, rules, outcomes);
    }
    Some(from)
}

fn add_outcomes<'ir>(
    condition: Value<'ir>,
    truth: bool,
    depth: u32,
    rules: &Rules<'ir>,
    outcomes: &mut Vec<Outcome<'ir>>,
) {
    outcomes.extend(Outcome::of(condition, truth, rules));
    if depth > 0 {
        for (part, truth) in implied_conditions(condition, truth) {
            add_outcomes(part, truth, depth - 1, rules, outcomes);
        }
    }
}

/// A point in a function. They are ordered so that what one dominates is a range.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    /// When a walk of the dominator tree enters the block.
    time: u32,
    within: Within,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Within {
    /// At the instruction with this number.
    At(usize),
    /// Where the phis of its successors take their operands.
    End,
}

#[derive(Clone, Copy)]
pub struct Guard<'ir> {
    pub space: u32,
    /// The first instruction that may rely on the test.
    pub start: Inst<'ir>,
    from: Place,
    /// When the walk leaves the block of `start`.
    until: u32,
}

impl Guard<'_> {
    fn covers(&self, place: Place) -> bool {
        self.from <= place && place.time < self.until
    }
}

pub struct Guards<'ir> {
    dominators: Dominators<'ir>,
    /// The outermost guards on each object, in order. No two of them overlap.
    by_object: FxHashMap<Value<'ir>, Vec<Guard<'ir>>>,
}

impl<'ir> Guards<'ir> {
    pub fn new(tests: &[Test<'ir>], dominators: Dominators<'ir>, numbering: &Numbering<'ir>) -> Self {
        let mut by_object: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for &Test { pointer, space, start } in tests {
            let Some(span) = dominators.span(start.block()) else { continue };
            debug_assert!(span.start() < span.end(), "the walk takes a step to leave a block");
            let from = Place { time: *span.start(), within: Within::At(numbering.of(start)) };
            let guard = Guard { space, start, from, until: *span.end() };
            by_object.entry(strip_inbounds_offsets(pointer)).or_default().push(guard);
        }
        for guards in by_object.values_mut() {
            guards.sort_by_key(|guard| guard.from);
            guards.dedup_by(|inner, outer| outer.covers(inner.from));
        }
        Self { dominators, by_object }
    }

    /// `None` in an unreachable block.
    fn place(&self, block: Block<'ir>, within: Within) -> Option<Place> {
        Some(Place { time: *self.dominators.span(block)?.start(), within })
    }

    /// The guard on an operand that comes into the guarded part from outside it. A pointer that is made inside needs
    /// none, since its fact comes from such an operand.
    pub fn on(&self, operand: Use<'ir>, numbering: &Numbering<'ir>) -> Option<Guard<'ir>> {
        let pointer = operand.value();
        let guards = self.by_object.get(&strip_inbounds_offsets(pointer))?;
        let place_of = |inst: Inst<'ir>| self.place(inst.block(), Within::At(numbering.of(inst)));
        let used_at = match operand.user.as_phi() {
            Some(_) => self.place(operand.block(), Within::End)?,
            None => place_of(operand.inst())?,
        };
        let begun = guards.partition_point(|guard| guard.from <= used_at);
        let guard = *guards[..begun].last()?;
        let is_made_inside = pointer.as_inst().and_then(place_of).is_some_and(|place| guard.covers(place));
        (guard.covers(used_at) && !is_made_inside && !pointer.is_constant()).then_some(guard)
    }
}
