//! Parts of a function in which a pointer has been tested, and found to be in one space.

use rustc_hash::FxHashMap;

use super::rules::{Rules, strip_inbounds_offsets};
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
    dominators: Dominators,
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
        (rules.is_flat(pointer) && !pointer.is_constant()).then_some(Self { pointer, space, start: assume.next()? })
    }
}

impl<'ir> Guards<'ir> {
    pub fn new(tests: &[Test<'ir>], dominators: Dominators, numbering: &Numbering<'ir>) -> Self {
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
