//! The sweeps, and what a visit to each kind of node does.

use cranelift_entity::{EntityRef, iter_entity_range};
use smallvec::{SmallVec, smallvec};

use super::budget::Budget;
use super::edges::Destinations;
use super::pending::Pending;
use super::transfer::evaluate;
use super::widening::Widening;
use crate::analysis::values::fact::Fact;
use crate::analysis::values::graph::Values;
use crate::analysis::values::ids::{BodyId, NodeId, RegionId, Source};
use crate::analysis::values::node::{Course, Feed, Kind};
use crate::analysis::values::regions::Region;
use crate::ir::Editor;

const LOWERING_SWEEPS: usize = 2;

pub fn solve<'ir>(values: &mut Values<'ir>, editor: &Editor<'ir>) {
    let mut solver = Solver::new(values, editor);
    solver.open_roots();
    while solver.sweep(Solver::raise) {}
    solver.stop_waiting();
    while solver.sweep(Solver::raise) {}

    for &merge in solver.widening.widened() {
        solver.pending.insert(merge);
    }
    for body in solver.values.bodies.keys() {
        if solver.values.bodies[body].is_over_budget {
            solver.wake_all(body);
        }
    }
    solver.lower_pending();
}

/// Gives comparisons the answers that were proved by other means, in a graph that is solved, and lowers what follows.
pub fn take_answers<'ir>(values: &mut Values<'ir>, answers: &[(NodeId, bool)], editor: &Editor<'ir>) {
    if answers.is_empty() {
        return;
    }
    let mut solver = Solver::new(values, editor);
    for &(compare, answer) in answers {
        solver.update(compare, &Fact::Anything, &Fact::of_truth(answer));
    }
    solver.lower_pending();
}

struct Solver<'a, 'ir> {
    values: &'a mut Values<'ir>,
    editor: &'a Editor<'ir>,
    pending: Pending,
    budget: Budget,
    /// How many sweeps have ended.
    sweep: u32,
    widening: Widening,
    waiting: Waiting,
}

/// A merge that is undef so far may yet become a constant. What is computed from undef most often is `Anything`, and
/// could not fall again. So such computations wait until all else has settled.
enum Waiting {
    NoUndefYet,
    Nodes(Vec<NodeId>),
    Over,
}

impl<'a, 'ir> Solver<'a, 'ir> {
    fn new(values: &'a mut Values<'ir>, editor: &'a Editor<'ir>) -> Self {
        Self {
            pending: Pending::new(values.node_count()),
            budget: Budget::new(values),
            values,
            editor,
            sweep: 0,
            widening: Widening::default(),
            waiting: Waiting::NoUndefYet,
        }
    }

    /// Says whether there was anything to visit.
    fn sweep(&mut self, visit: impl Fn(&mut Self, NodeId)) -> bool {
        let first = NodeId::new(0);
        let mut from = first;
        while let Some(id) = self.pending.take_from(from) {
            visit(self, id);
            from = id.plus(1);
        }
        self.sweep += 1;
        from != first
    }

    fn wake_users(&mut self, id: NodeId) {
        for user in self.values.users(id) {
            self.pending.insert(user);
        }
    }

    fn wake_all(&mut self, body: BodyId) {
        for id in iter_entity_range(self.values.bodies[body].nodes.clone()) {
            self.pending.insert(id);
        }
    }

    #[inline]
    fn update(&mut self, id: NodeId, old: &Fact<'ir>, new: &Fact<'ir>) {
        if new != old {
            self.values.facts.set(id, new);
            self.wake_users(id);
        }
    }

    /// What a feed brings to its merge.
    fn brought_by(&self, feed: Feed) -> Fact<'ir> {
        let fact = self.values.fact(feed.source);
        let (Fact::Constant(constant) | Fact::OrUndef(constant)) = fact else { return fact };
        let merged = self.values.node(feed.merge).value;
        if merged.as_phi().is_some() {
            fact
        } else if merged.as_global().is_some() && constant.is_thread_dependent() {
            // Another thread may load what this one stores.
            Fact::Anything
        } else {
            self.values.after_moving(fact)
        }
    }
}

/// Which regions run.
impl<'ir> Solver<'_, 'ir> {
    /// What lies between functions always runs, and so does a function with unknown callers.
    fn open_roots(&mut self) {
        self.open(RegionId::MODULE);
        for body in self.values.bodies.keys() {
            if self.values.interfaces.get(body).is_none_or(|interface| interface.arguments.is_none()) {
                self.open(self.values.bodies[body].entry());
            }
        }
    }

    /// Opens one way into a region.
    fn open(&mut self, region: RegionId) {
        self.spread(region, Region::add_entry);
    }

    /// Closes one way into a region. A loop that is cut off keeps itself running, which is only imprecise.
    fn close(&mut self, region: RegionId) {
        self.spread(region, Region::remove_entry);
    }

    /// Makes a change to a region. If that starts or stops it, makes the same to those that follow it unconditionally.
    fn spread(&mut self, first: RegionId, change: impl Fn(&mut Region<'ir>) -> bool) {
        let mut reached: SmallVec<[RegionId; 8]> = smallvec![first];
        while let Some(id) = reached.pop() {
            let region = &mut self.values.regions[id];
            let has_switched = change(region);
            if !has_switched {
                continue;
            }
            for node in iter_entity_range(region.nodes.clone()) {
                self.pending.insert(node);
            }
            if !region.has_branch_node {
                reached.extend(iter_entity_range(region.next.clone()));
            }
        }
    }

    fn destinations(&self, branch: NodeId, condition: Source) -> Destinations<'ir> {
        if self.values.runs(branch) {
            Destinations::of(self.values.node(branch).inst(), self.values.fact(condition))
        } else {
            Destinations::None
        }
    }

    fn edges_of(&self, branch: NodeId) -> impl Iterator<Item = RegionId> + use<> {
        iter_entity_range(self.values.regions[self.values.node(branch).region].next.clone())
    }

    fn open_taken_edges(&mut self, branch: NodeId, condition: Source) {
        let taken = self.destinations(branch, condition);
        for id in self.edges_of(branch) {
            let edge = &self.values.regions[id];
            if !edge.runs() && taken.contains(edge.block()) {
                self.open(id);
            }
        }
    }

    fn close_untaken_edges(&mut self, branch: NodeId, condition: Source) {
        let taken = self.destinations(branch, condition);
        for id in self.edges_of(branch) {
            let edge = &self.values.regions[id];
            if edge.runs() && !taken.contains(edge.block()) {
                self.close(id);
            }
        }
    }
}

/// Raising.
impl Solver<'_, '_> {
    fn raise(&mut self, id: NodeId) {
        let node = self.values.node(id);
        let steps = if let Kind::Branch { .. } = node.kind { node.value.operand_count() } else { 1 };
        if let Some(body) = self.budget.charge(id, steps) {
            self.give_up(body);
        }
        if !self.values.runs(id) {
            return;
        }
        match self.values.node(id).kind {
            // Its feeds have already raised it.
            Kind::Merge { .. } => self.wake_users(id),
            Kind::Feed(feed) => self.raise_merge(feed),
            Kind::Branch { condition } => self.open_taken_edges(id, condition),
            Kind::Enter { callee } => self.open(self.values.bodies[callee].entry()),
            _ if self.values.is_anything(id) => {}
            _ => match &mut self.waiting {
                Waiting::Nodes(waiting) if is_computed_from_undef(self.values, id) => waiting.push(id),
                _ => self.raise_value(id),
            },
        }
    }

    fn raise_value(&mut self, id: NodeId) {
        let old = self.values.fact(id);
        let found = evaluate(self.values, id, self.editor);
        // What is found covers the old fact's values. Joining is only to make sure that facts never fall. A constant
        // expression of integer type would join with an `Int` to `Anything`, so there the `Int` takes its place.
        let new = match (&old, &found) {
            (Fact::Nothing, _) | (Fact::Constant(_), Fact::Int(_)) => found,
            _ => self.values.join(id, &old, &found),
        };
        self.update(id, &old, &new);
    }

    fn raise_merge(&mut self, feed: Feed) {
        let merge = feed.merge;
        if self.values.is_anything(merge) {
            return;
        }
        let old = self.values.fact(merge);
        let mut new = self.values.join(merge, &old, &self.brought_by(feed));
        if new == old {
            return;
        }
        if feed.course == Course::MayCloseCycle {
            new = self.widening.widen(self.values, feed, &old, new, self.sweep);
        }
        if matches!((&new, &self.waiting), (Fact::Undef, Waiting::NoUndefYet)) {
            self.waiting = Waiting::Nodes(Vec::new());
        }
        self.values.facts.set(merge, &new);
        // Its users are woken once, when it is visited, however many feeds change it before then.
        self.pending.insert(merge);
    }

    #[cold]
    fn give_up(&mut self, body: BodyId) {
        self.values.bodies[body].is_over_budget = true;
        for id in iter_entity_range(self.values.bodies[body].nodes.clone()) {
            self.values.facts.set(id, &Fact::Anything);
        }
        self.wake_all(body);
    }

    fn stop_waiting(&mut self) {
        if let Waiting::Nodes(waiting) = &self.waiting {
            for &id in waiting {
                self.pending.insert(id);
            }
        }
        self.waiting = Waiting::Over;
    }
}

/// The constant `undef` does not count, since it will never be anything else.
fn is_computed_from_undef(values: &Values<'_>, id: NodeId) -> bool {
    let is_undef = |source: Source| source.node().is_some_and(|node| values.facts.is_undef(node));
    match values.node(id).kind {
        Kind::Compute(list) => values.operands_in(list).sources.iter().copied().any(is_undef),
        Kind::Load { address, .. } => is_undef(address),
        _ => false,
    }
}

/// Lowering. Every fact is true by now, so whatever follows from them is too.
impl<'ir> Solver<'_, 'ir> {
    fn lower_pending(&mut self) {
        for _ in 0..LOWERING_SWEEPS {
            self.sweep(Self::lower);
        }
    }

    fn lower(&mut self, id: NodeId) {
        match self.values.node(id).kind {
            Kind::Feed(feed) => self.pending.insert(feed.merge),
            Kind::Branch { condition } => self.close_untaken_edges(id, condition),
            // A function that has been entered keeps running, which is only imprecise.
            Kind::Enter { .. } => {}
            _ if self.values.runs(id) => self.lower_value(id),
            _ => {}
        }
    }

    fn lower_value(&mut self, id: NodeId) {
        let old = self.values.fact(id);
        // Users rely on a constant being put in, whatever else could have been.
        if old.is_constant() {
            return;
        }
        let found = match self.values.node(id).kind {
            Kind::Merge { .. } => self.join_of_feeds(id),
            _ => evaluate(self.values, id, self.editor),
        };
        let new = if let Fact::Constant(_) = found { found } else { old.meet(&found) };
        self.update(id, &old, &new);
    }

    fn join_of_feeds(&self, merge: NodeId) -> Fact<'ir> {
        let mut joined = Fact::Nothing;
        for (id, feed) in self.values.feeds(merge) {
            if self.values.runs(id) {
                joined = self.values.join(merge, &joined, &self.brought_by(feed));
            }
        }
        joined
    }
}
