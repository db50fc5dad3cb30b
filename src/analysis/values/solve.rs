//! Sweeps the graph in order, visiting only the nodes whose inputs have changed.

use smallvec::SmallVec;

use super::fact::Fact;
use super::transfer::{evaluate, is_case_possible, is_default_possible};
use super::{FIXED, Id, Kind, NONE, Values};
use crate::ir::{Block, Editor, Opcode, Value, ValueKind};

/// In how many sweeps a merge may change from around a cycle: before it is widened, before thresholds are no longer
/// tried, and before nothing is known of it.
const PATIENCE: u8 = 2;
const THRESHOLD_TRIES: u8 = 6;
const MOST_CHANGES: u8 = 9;
const NARROWING_SWEEPS: usize = 2;

/// A set of nodes in which the next member is found quickly.
struct Pending {
    words: Vec<u64>,
    /// A bit for each word that may have a member.
    summary: Vec<u64>,
}

impl Pending {
    fn new(nodes: usize) -> Self {
        let words = nodes.div_ceil(64);
        Self { words: vec![0; words], summary: vec![0; words.div_ceil(64)] }
    }

    fn insert(&mut self, id: Id) {
        let word = id as usize / 64;
        self.words[word] |= 1 << (id % 64);
        self.summary[word / 64] |= 1 << (word % 64);
    }

    /// Removes the least member that is at least `from`.
    #[inline]
    fn take_from(&mut self, from: Id) -> Option<Id> {
        let (mut word, mut wanted) = (from as usize / 64, u64::MAX << (from % 64));
        loop {
            let bits = self.words.get(word)? & wanted;
            if bits != 0 {
                self.words[word] &= !(1 << bits.trailing_zeros());
                return Some(word as Id * 64 + bits.trailing_zeros());
            }
            if self.words[word] == 0 {
                self.summary[word / 64] &= !(1 << (word % 64));
            }
            let later = |group: usize| {
                self.summary[group] & if group == word / 64 { u64::MAX << (word % 64) << 1 } else { u64::MAX }
            };
            let group = (word / 64..self.summary.len()).find(|&group| later(group) != 0)?;
            (word, wanted) = (group * 64 + later(group).trailing_zeros() as usize, u64::MAX);
        }
    }
}

struct Solver<'a, 'ir> {
    values: &'a mut Values<'ir>,
    editor: &'a Editor<'ir>,
    pending: Pending,
    sweep: u32,
    widened: Vec<Id>,
    /// The nodes that wait to see whether an undefined merge becomes a constant, while there are such merges.
    waiting: Option<Vec<Id>>,
    may_wait: bool,
}

pub fn solve<'ir>(values: &mut Values<'ir>, editor: &Editor<'ir>) {
    let pending = Pending::new(values.nodes.len());
    let mut solver = Solver { values, editor, pending, sweep: 0, widened: Vec::new(), waiting: None, may_wait: true };
    solver.set_open(0, true);
    for body in 0..solver.values.bodies.len() {
        if solver.values.interfaces.get(body).is_none_or(|interface| interface.arguments.is_none()) {
            solver.set_open(solver.values.bodies[body].first_region, true);
        }
    }
    while solver.sweep(Solver::raise) {}
    solver.may_wait = false;
    solver.waiting.take().into_iter().flatten().for_each(|id| solver.pending.insert(id));
    while solver.sweep(Solver::raise) {}
    std::mem::take(&mut solver.widened).into_iter().for_each(|merge| solver.pending.insert(merge));
    for _ in 0..NARROWING_SWEEPS {
        solver.sweep(Solver::lower);
    }
}

/// The constants that a value, or one a step from it, is compared with, and their neighbours.
fn thresholds(value: Value<'_>) -> SmallVec<[u64; 12]> {
    let users = |value| Value::uses(value).into_iter().map(|site| site.user);
    let steps = users(value).filter(|user| {
        matches!(user.operator(), Some(Opcode::Add | Opcode::Sub | Opcode::ZExt | Opcode::SExt | Opcode::Trunc))
    });
    let compares = users(value).chain(steps.flat_map(users)).filter(|user| user.operator() == Some(Opcode::ICmp));
    let constants = compares.flat_map(Value::operands).filter_map(Value::as_unsigned);
    constants.flat_map(|constant| [constant.wrapping_sub(1), constant, constant.wrapping_add(1)]).collect()
}

impl<'ir> Solver<'_, 'ir> {
    /// Says whether there was anything to visit.
    fn sweep(&mut self, visit: impl Fn(&mut Self, Id)) -> bool {
        let mut from = 0;
        while let Some(id) = self.pending.take_from(from) {
            visit(self, id);
            from = id + 1;
        }
        self.sweep += 1;
        from > 0
    }

    fn wake_users(&mut self, id: Id) {
        let mut next = self.values.nodes[id as usize].first_use;
        while let Some(input) = self.values.inputs.get(next as usize) {
            self.pending.insert(input.user);
            next = input.next_use;
        }
    }

    /// Opens or closes one way into a region, and so perhaps into those that follow it.
    fn set_open(&mut self, region: u32, open: bool) {
        let mut regions: SmallVec<[u32; 8]> = smallvec::smallvec![region];
        while let Some(index) = regions.pop() {
            let region = &mut self.values.regions[index as usize];
            region.entries = if open { region.entries + 1 } else { region.entries - 1 };
            if region.entries == u32::from(open) {
                region.nodes.clone().for_each(|id| self.pending.insert(id));
                if !region.chooses {
                    regions.extend(region.next.clone());
                }
            }
        }
    }

    /// Makes a branch's edges as open as its condition says, but only opens them, or only closes them.
    fn choose(&mut self, id: Id, open: bool) {
        let node = &self.values.nodes[id as usize];
        let (inst, edges) =
            (node.value.as_inst().expect("it is a terminator"), self.values.regions[node.region as usize].next.clone());
        let condition =
            if self.values.runs(id) { self.values.fact(self.values.input(id, 0)).if_defined() } else { Fact::Nothing };
        let mut taken: SmallVec<[Block<'ir>; 2]> = match (inst.opcode(), condition) {
            (_, Fact::Nothing) => SmallVec::new(),
            (Opcode::Br, Fact::Int(truth)) => {
                inst.operand(1 + usize::from(truth.contains(1))).as_block().into_iter().collect()
            }
            (Opcode::Switch, Fact::Int(_) | Fact::Constant(_)) => {
                let cases = inst.cases().filter(|&(case, _)| is_case_possible(&condition, case)).map(|(_, to)| to);
                cases
                    .chain(inst.block().successors().next().filter(|_| is_default_possible(&condition, inst)))
                    .collect()
            }
            (Opcode::IndirectBr, Fact::Constant(address)) if address.kind() == ValueKind::BlockAddress => {
                address.operands().filter_map(Value::as_block).filter(|to| to.function() == inst.function()).collect()
            }
            _ => inst.block().successors().collect(),
        };
        taken.sort_unstable_by_key(|block| block.number());
        for edge in edges {
            let to = self.values.region_blocks[edge as usize].expect("an edge has a block");
            let is_taken = taken.binary_search_by_key(&to.number(), |block| block.number()).is_ok();
            if is_taken == open && (self.values.regions[edge as usize].entries > 0) != open {
                self.set_open(edge, open);
            }
        }
    }

    fn raise(&mut self, id: Id) {
        if !self.values.runs(id) {
            return;
        }
        let kind = self.values.nodes[id as usize].kind;
        match kind {
            Kind::Merge { .. } => self.wake_users(id),
            Kind::Feed { merge, closes_cycle } => self.feed(id, merge, closes_cycle),
            Kind::Branch => self.choose(id, true),
            Kind::Enter { interface } => self.set_open(self.values.bodies[interface as usize].first_region, true),
            _ if self.values.is_anything(id) => {}
            Kind::Compute if self.waits(id) => {}
            _ => {
                let (old, new) = (self.values.fact(id), evaluate(self.values, id, self.editor));
                // The new fact covers the old one's values. Joining is only to make sure that facts never fall.
                let new = match (&old, &new) {
                    (Fact::Nothing, _) | (Fact::Constant(_), Fact::Int(_)) => new,
                    _ => old.join(&new, self.values.type_of(id), self.values.module),
                };
                if new != old {
                    self.values.facts.set(id, &new);
                    self.wake_users(id);
                }
            }
        }
    }

    fn waits(&mut self, id: Id) -> bool {
        let Some(waiting) = &mut self.waiting else { return false };
        let mut inputs = (0..self.values.input_count(id)).map(|index| self.values.input(id, index));
        let waits = inputs.any(|input| input & FIXED == 0 && self.values.facts.is_undef(input));
        waiting.extend(waits.then_some(id));
        waits
    }

    fn fed(&self, feed: Id, merge: Id) -> Fact<'ir> {
        let (fact, merge) = (self.values.fact(self.values.input(feed, 0)), &self.values.nodes[merge as usize]);
        match fact {
            // Another thread may load what this one stores.
            Fact::Constant(constant) | Fact::OrUndef(constant)
                if merge.value.kind() == ValueKind::GlobalVariable && constant.is_thread_dependent() =>
            {
                Fact::Anything
            }
            Fact::Constant(_) | Fact::OrUndef(_) if merge.value.as_inst().is_none() => self.values.after_moving(fact),
            _ => fact,
        }
    }

    fn feed(&mut self, feed: Id, merge: Id, closes_cycle: bool) {
        if self.values.is_anything(merge) {
            return;
        }
        let old = self.values.fact(merge);
        let mut new = old.join(&self.fed(feed, merge), self.values.type_of(merge), self.values.module);
        if new == old {
            return;
        }
        let source = self.values.nodes.get(self.values.input(feed, 0) as usize).map(|node| node.value.operator());
        let node = &mut self.values.nodes[merge as usize];
        if let (true, Kind::Merge { changes, last_sweep }, Fact::Int(before), Fact::Int(after)) =
            (closes_cycle, &mut node.kind, &old.if_defined(), &new.if_defined())
        {
            *changes += u8::from(std::mem::replace(last_sweep, self.sweep) != self.sweep);
            // A counter will not settle, so there is no use in waiting.
            let is_counter =
                node.value.operator() == Some(Opcode::PHI) && matches!(source, Some(Some(Opcode::Add | Opcode::Sub)));
            if *changes > PATIENCE || is_counter {
                let stops = if *changes <= THRESHOLD_TRIES && !node.value.is_constant() {
                    thresholds(node.value)
                } else {
                    SmallVec::new()
                };
                new = if *changes < MOST_CHANGES && matches!(new, Fact::Int(_)) {
                    Some(after.widened(before, &stops)).into()
                } else {
                    Fact::Anything
                };
                self.widened.push(merge);
            }
        }
        if new == Fact::Undef && self.may_wait {
            self.waiting.get_or_insert_default();
        }
        self.values.facts.set(merge, &new);
        self.pending.insert(merge);
    }

    fn merged(&self, merge: Id) -> Fact<'ir> {
        let next = |id: &Id| Some(self.values.nodes[*id as usize].next_feed).filter(|&next| next != NONE);
        let feeds = std::iter::successors(next(&merge), next).filter(|&feed| self.values.runs(feed));
        feeds.fold(Fact::Nothing, |sum, feed| {
            sum.join(&self.fed(feed, merge), self.values.type_of(merge), self.values.module)
        })
    }

    /// Every fact is true by now, so whatever follows from them is too.
    fn lower(&mut self, id: Id) {
        let old = self.values.fact(id);
        let found = match self.values.nodes[id as usize].kind {
            Kind::Feed { merge, .. } => return self.pending.insert(merge),
            Kind::Branch => return self.choose(id, false),
            Kind::Enter { .. } => return,
            // Users rely on a constant being put in, whatever else could have been.
            _ if !self.values.runs(id) || old.is_constant() => return,
            Kind::Merge { .. } => self.merged(id),
            _ => evaluate(self.values, id, self.editor),
        };
        let new = if let Fact::Constant(_) = found { found } else { old.meet(&found) };
        if new != old {
            self.values.facts.set(id, &new);
            self.wake_users(id);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    /// A node that is lost keeps a fact that is too small. Only large modules have more than one word of summary.
    #[test]
    fn pending_nodes_are_taken_in_order_and_none_is_lost() {
        const NODES: Id = 5 * 64 * 64;
        let mut state = 1u64;
        let mut below = |limit: Id| {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            (state >> 33) as Id % limit
        };
        let (mut pending, mut expected) = (Pending::new(NODES as usize), BTreeSet::new());
        for count in [1, 3, 30, 1000].repeat(10) {
            for id in (0..count).map(|_| below(NODES)) {
                pending.insert(id);
                expected.insert(id);
            }
            // Each sweep skips some members, which the next must find.
            while !expected.is_empty() {
                let mut from = 0;
                loop {
                    let least = expected.range(from..).next().copied();
                    assert_eq!(pending.take_from(from), least);
                    let Some(id) = least else { break };
                    expected.remove(&id);
                    from = id + 1 + below(100);
                }
            }
        }
    }
}
