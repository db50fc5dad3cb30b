//! Parts of a function in which a pointer has been tested, and found to be in one space.

use rustc_hash::FxHashMap;

use super::rules::{Rules, strip_inbounds_offsets};
use crate::analysis::logic::implied_conditions;
use crate::ir::{Block, Dominators, Inst, Numbering, Opcode, Value};

/// A block's place in the walk of the dominator tree, and an instruction's number. What a place dominates is a range.
type Place = (u32, usize);

#[derive(Clone, Copy)]
pub struct Guard<'ir> {
    pub space: u32,
    /// The first instruction that may rely on the test.
    pub start: Inst<'ir>,
    from: Place,
    until: Place,
}

impl Guard<'_> {
    fn covers(&self, place: Place) -> bool {
        (self.from..=self.until).contains(&place)
    }
}

pub struct Guards<'ir> {
    dominators: Dominators<'ir>,
    /// The outermost guards on each object, in order.
    by_object: FxHashMap<Value<'ir>, Vec<Guard<'ir>>>,
}

/// A pointer that is in `space` from `start` on.
pub struct Test<'ir> {
    pointer: Value<'ir>,
    space: u32,
    start: Inst<'ir>,
}

impl<'ir> Test<'ir> {
    pub fn assumed(assume: Inst<'ir>, rules: &Rules<'ir>) -> Option<Self> {
        let (pointer, space) = rules.target.predicated_space(assume.operand(0))?;
        (rules.is_flat(pointer) && !pointer.is_constant() && rules.can_rely_on_test(space)).then_some(Self {
            pointer,
            space,
            start: assume.next()?,
        })
    }

    /// What the branches on the way into a block have found. Only a block with one way in can rely on them.
    pub fn on_entering(block: Block<'ir>, rules: &Rules<'ir>) -> Vec<Self> {
        let only_way_in = |block: &Block<'ir>| (!block.has_more_uses_than(1)).then(|| block.predecessors().next())?;
        let mut outcomes = Vec::new();
        let mut own = 0;
        for (to, step) in std::iter::successors(Some(block), only_way_in).zip(0..DEPTH) {
            let branch = only_way_in(&to)
                .map(Block::terminator)
                .filter(|branch| branch.opcode() == Opcode::Br && branch.operand_count() == 3);
            branch.into_iter().for_each(|branch| {
                collect_outcomes(branch.operand(0), branch.operand(2) == *to, DEPTH, rules, &mut outcomes)
            });
            own = if step == 0 { outcomes.len() } else { own };
        }
        let test = |&(pointer, space, is_in): &Outcome<'ir>| {
            let excluded = outcomes.iter().filter(|other| other.0 == pointer && !other.2).map(|other| other.1);
            let space = if is_in { space } else { rules.space_by_exclusion(&excluded.collect::<Vec<_>>())? };
            rules.can_rely_on_test(space).then_some(Self { pointer, space, start: block.first_insertion_point()? })
        };
        outcomes[..own].iter().filter_map(test).collect()
    }
}

/// How many branches, and how much logic in each, are followed.
const DEPTH: u32 = 4;

/// A pointer, a space, and whether it is in there.
type Outcome<'ir> = (Value<'ir>, u32, bool);

fn collect_outcomes<'ir>(
    condition: Value<'ir>,
    truth: bool,
    depth: u32,
    rules: &Rules<'ir>,
    outcomes: &mut Vec<Outcome<'ir>>,
) {
    let tested = rules
        .target
        .predicated_space(condition)
        .filter(|&(pointer, _)| rules.is_flat(pointer) && !pointer.is_constant());
    outcomes.extend(tested.map(|(pointer, space)| (pointer, space, truth)));
    for (part, truth) in implied_conditions(condition, truth).filter(|_| depth > 0) {
        collect_outcomes(part, truth, depth - 1, rules, outcomes);
    }
}

impl<'ir> Guards<'ir> {
    pub fn new(tests: &[Test<'ir>], dominators: Dominators<'ir>, numbering: &Numbering<'ir>) -> Self {
        let mut by_object: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for &Test { pointer, space, start } in tests {
            if let Some(span) = dominators.span(start.block()) {
                let (from, until) = ((*span.start(), numbering.of(start)), (*span.end(), 0));
                by_object.entry(strip_inbounds_offsets(pointer)).or_default().push(Guard { space, start, from, until });
            }
        }
        for guards in by_object.values_mut() {
            guards.sort_by_key(|guard| guard.from);
            guards.dedup_by(|inner, outer| outer.covers(inner.from));
        }
        Self { dominators, by_object }
    }

    fn place(&self, block: Block<'ir>, number: usize) -> Option<Place> {
        Some((*self.dominators.span(block)?.start(), number))
    }

    /// The guard on an operand that comes into the guarded part from outside it.
    pub fn on(&self, user: Inst<'ir>, index: usize, numbering: &Numbering<'ir>) -> Option<Guard<'ir>> {
        let pointer = user.operand(index);
        let guards = self.by_object.get(&strip_inbounds_offsets(pointer))?;
        let used_at = match user.opcode() {
            Opcode::PHI => self.place(user.incoming_block(index), usize::MAX)?,
            _ => self.place(user.block(), numbering.of(user))?,
        };
        let guard = guards[guards.partition_point(|guard| guard.from <= used_at).checked_sub(1)?];
        let defined_at = pointer.as_inst().and_then(|inst| self.place(inst.block(), numbering.of(inst)));
        let comes_in = !pointer.is_constant() && !defined_at.is_some_and(|place| guard.covers(place));
        (guard.covers(used_at) && comes_in).then_some(guard)
    }
}
