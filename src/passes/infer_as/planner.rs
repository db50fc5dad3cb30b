//! Decides which operands to narrow, and what becomes of the pointers behind them.
//!
//! An access needs only its pointer's space. Any other use sees the pointer's bits, and so needs the narrow form to
//! stand for the very same address.

use cranelift_entity::{EntityRef, SecondaryMap};
use rustc_hash::{FxHashMap, FxHashSet};

use super::counters::OPERAND;
use super::flow::{Flow, NarrowForm, NodeId};
use super::plan::{CastId, Exposed, Fate, Link, LinkId, Narrow, NewCast, Plan, Step, Widening};
use super::registers;
use super::sites::{Purpose, Site};
use super::table::Spaces;
use super::twins::mapped_pointer;
use crate::domain::gpu::SHARED;
use crate::domain::space::{Pointer, Space};
use crate::ir::{Inst, Intrinsic, Use, Value};

struct Planner<'a, 'ir> {
    flow: &'a Flow<'ir>,
    plan: Plan<'ir>,
    /// The narrow form of each node in its own space, once it has been asked for.
    forms: SecondaryMap<NodeId, Option<Narrow<'ir>>>,
    cast_ids: FxHashMap<NewCast<'ir>, CastId>,
    /// The pointers that are not to be links, though they could be. See [`registers`].
    only_flat: FxHashSet<Value<'ir>>,
}

pub fn plan<'ir>(flow: &Flow<'ir>) -> Plan<'ir> {
    let mut planner = Planner::new(flow, FxHashSet::default());
    let are_one_copy = |a: &Site<'ir>, b: &Site<'ir>| a.operand.user == b.operand.user && b.purpose == Purpose::Read;
    for sites in flow.sites.chunk_by(are_one_copy) {
        match *sites {
            [site] if site.purpose == Purpose::Compare => planner.consider_comparison(site),
            [site] => planner.consider(site),
            [destination, source] => planner.consider_copy(destination, source),
            _ => unreachable!("a copy has two sides"),
        }
    }
    let plan = planner.finish();
    let only_flat = registers::better_cast(&plan, flow);
    if only_flat.is_empty() { plan } else { Planner::new(flow, only_flat).plan_again(plan) }
}

impl<'a, 'ir> Planner<'a, 'ir> {
    fn new(flow: &'a Flow<'ir>, only_flat: FxHashSet<Value<'ir>>) -> Self {
        Self { flow, plan: Plan::default(), forms: SecondaryMap::new(), cast_ids: FxHashMap::default(), only_flat }
    }

    fn finish(mut self) -> Plan<'ir> {
        self.follow_links();
        self.decide_fates();
        self.find_needless_null_tests();
        self.plan
    }

    /// Takes the same steps by other ways. No further link is kept, since the same flat forms are needed as before.
    fn plan_again(mut self, first: Plan<'ir>) -> Plan<'ir> {
        self.plan.exposed = first.exposed;
        for Step { site, space, may_be_null, .. } in first.steps {
            if site.purpose != Purpose::Cast || self.has_better_form(site.operand.value(), space) {
                self.add_step(site, space, may_be_null);
            }
        }
        self.finish()
    }

    fn consider(&mut self, site: Site<'ir>) {
        let fact = self.flow.fact_at(site.operand);
        let Some(space) = fact.single_space() else { return };
        if self.may_narrow(site, fact, space) {
            if OPERAND.allows() {
                self.add_step(site, space, fact.may_be_null);
            }
        } else {
            self.leave_flat(site, space);
        }
    }

    fn leave_flat(&mut self, site: Site<'ir>, space: u32) {
        if let Some(register) = self.flow.rules.hiding_register(site.operand, space) {
            self.plan.exposed.push(Exposed { operand: site.operand, register });
        }
    }

    fn may_narrow(&self, site: Site<'ir>, fact: Pointer, space: u32) -> bool {
        let rules = &self.flow.rules;
        match site.purpose {
            Purpose::Read | Purpose::Write => rules.allows_operand(site.operand, space),
            // The size of null depends on its space.
            Purpose::Query if site.inst().intrinsic() == Intrinsic::ObjectSize => {
                !fact.may_be_null && rules.is_exact(fact, space)
            }
            Purpose::Query if site.inst().intrinsic() == Intrinsic::Other => {
                rules.is_exact(fact, space) && rules.allows_operand(site.operand, space)
            }
            Purpose::Query => rules.is_exact(fact, space),
            Purpose::Cast => {
                site.inst().ty().address_space() == Some(space)
                    && rules.cast_agrees(fact, space)
                    && self.has_better_form(site.operand.value(), space)
            }
            Purpose::Offer => rules.is_exact(fact, space) && rules.allows_operand(site.operand, space),
            Purpose::Compare => unreachable!("the two sides of a comparison go together"),
        }
    }

    /// Whether the narrow form of a pointer would be anything but a cast of it.
    fn has_better_form(&self, pointer: Value<'ir>, space: u32) -> bool {
        let is_by_cast = |node| matches!(self.form_in(space, pointer, node), NarrowForm::ByCast);
        self.flow.fact(pointer).single_space() == Some(space) && !self.flow.node(pointer).is_some_and(is_by_cast)
    }

    /// For a copy between two flat pointers.
    fn consider_copy(&mut self, destination: Site<'ir>, source: Site<'ir>) {
        // Both sides are tried at once, since a pair may be listed where neither half is.
        let to_fact = self.flow.fact_at(destination.operand);
        let from_fact = self.flow.fact_at(source.operand);
        if let (Some(to), Some(from)) = (to_fact.single_space(), from_fact.single_space())
            && self.flow.rules.allows(destination.inst(), Spaces::Two { to, from })
        {
            if OPERAND.allows() {
                self.add_step(destination, to, to_fact.may_be_null);
                self.add_step(source, from, from_fact.may_be_null);
            }
            return;
        }
        // Each side is listed alone only while the other stays flat.
        let steps_before = self.plan.steps.len();
        self.consider(destination);
        if self.plan.steps.len() == steps_before {
            self.consider(source);
        } else if let Some(from) = from_fact.single_space() {
            self.leave_flat(source, from);
        }
    }

    fn consider_comparison(&mut self, left: Site<'ir>) {
        let rules = &self.flow.rules;
        let compare = left.inst().as_compare().expect("it is a comparison");
        let right = Site { operand: compare.right_use(), ..left };
        let both = self.flow.fact_at(left.operand).or(self.flow.fact_at(right.operand));
        let Some(space) = both.single_space() else { return };
        let predicate = compare.predicate();
        let keeps_order = rules.keeps_order() && !both.may_be_null && !predicate.is_signed();
        let keeps_answer =
            rules.is_exact(both, space) && (predicate.is_equality() || keeps_order || rules.is_noop(space));
        if keeps_answer && OPERAND.allows() {
            self.add_step(left, space, both.may_be_null);
            self.add_step(right, space, both.may_be_null);
        }
    }

    fn add_step(&mut self, site: Site<'ir>, space: u32, may_be_null: bool) {
        let narrow = self.narrow(site.operand, space);
        // The target may decline an offer, and then still needs the flat form.
        if site.purpose != Purpose::Offer {
            self.count_narrowed_use(narrow);
        }
        self.plan.steps.push(Step { site, space, narrow, may_be_null });
    }

    fn count_narrowed_use(&mut self, narrow: Narrow<'ir>) {
        if let Narrow::Link(link) = narrow {
            self.plan.links[link].narrowed_uses += 1;
        }
    }

    /// The narrow pointer that is to take an operand's place.
    fn narrow(&mut self, operand: Use<'ir>, space: u32) -> Narrow<'ir> {
        let pointer = operand.value();
        let Some(node) = self.flow.node(pointer) else {
            return Narrow::Ready(self.flow.narrow_constant(pointer, space));
        };
        if self.flow.fact(pointer).space != Space::One(space) {
            // It is in this space only under a guard, or it points nowhere.
            return match self.flow.guard(operand) {
                Some(guard) => self.cast(NewCast { pointer, space, before: guard.start }),
                None => self.earliest_cast(pointer, space),
            };
        }
        if let Some(known) = self.forms[node] {
            return known;
        }
        let narrow = self.add_form(pointer, node, space);
        // The table grows once, and not node by node.
        self.forms.resize(self.flow.node_count());
        self.forms[node] = Some(narrow);
        narrow
    }

    fn add_form(&mut self, pointer: Value<'ir>, node: NodeId, space: u32) -> Narrow<'ir> {
        match (self.form_in(space, pointer, node), pointer.as_inst()) {
            (NarrowForm::Existing(narrow), Some(flat)) => {
                self.plan.widenings.push(Widening { flat, narrow });
                Narrow::Ready(narrow)
            }
            (NarrowForm::Derived, Some(inst)) => {
                let link = Link { inst, space, fate: Fate::Dropped, bases: 0..0, narrowed_uses: 0 };
                Narrow::Link(self.plan.links.push(link))
            }
            _ => self.earliest_cast(pointer, space),
        }
    }

    fn form_in(&self, space: u32, pointer: Value<'ir>, node: NodeId) -> NarrowForm<'ir> {
        let (rules, inst) = (&self.flow.rules, pointer.as_inst());
        if self.only_flat.contains(&pointer) {
            return NarrowForm::ByCast;
        }
        if let Some(mapped) = inst.and_then(mapped_pointer) {
            let fact = self.flow.fact_at(mapped);
            let has_twin = fact.single_space() == Some(SHARED) && rules.is_exact(fact, SHARED);
            return if has_twin { NarrowForm::Derived } else { NarrowForm::ByCast };
        }
        match inst.and_then(Inst::as_pointer_mask) {
            // A mask that would clear other bits of the narrow form is left to the flat one.
            Some(call) if !rules.mask_fits(call.mask(), space) => NarrowForm::ByCast,
            _ => self.flow.narrow_form(node),
        }
    }

    /// A cast as early as the pointer exists, which can serve all its uses.
    fn earliest_cast(&mut self, pointer: Value<'ir>, space: u32) -> Narrow<'ir> {
        let before = match pointer.as_inst() {
            Some(inst) => inst.point_after().expect("a pointer with no place for a cast has no space"),
            None => self.flow.numbering.instructions()[0],
        };
        self.cast(NewCast { pointer, space, before })
    }

    fn cast(&mut self, cast: NewCast<'ir>) -> Narrow<'ir> {
        Narrow::Cast(*self.cast_ids.entry(cast).or_insert_with(|| self.plan.casts.push(cast)))
    }

    /// Finds the narrow bases of each link. That may add links, but each node becomes one at most once.
    fn follow_links(&mut self) {
        let mut link = LinkId::new(0);
        while let Some(&Link { inst, space, .. }) = self.plan.links.get(link) {
            let start = self.plan.bases.len();
            let space = if mapped_pointer(inst).is_some() { SHARED } else { space };
            for base in inst.base_uses() {
                let narrow = self.narrow(base, space);
                self.count_narrowed_use(narrow);
                self.plan.bases.push(narrow);
            }
            self.plan.links[link].bases = start..self.plan.bases.len();
            link = LinkId::new(link.index() + 1);
        }
    }

    /// Among the new casts, and those that are there already and stay.
    fn find_needless_null_tests(&mut self) {
        let flow = self.flow;
        for (id, cast) in &self.plan.casts {
            if registers::has_needless_null_test(cast.pointer, cast.space, flow) {
                self.plan.never_null.push(Narrow::Cast(id));
            }
        }
        for site in flow.sites.iter().filter(|site| site.purpose == Purpose::Cast) {
            let (pointer, space) = (site.operand.value(), site.inst().ty().address_space().expect("it is a pointer"));
            // Its result need not be accessed, so arithmetic may have made null of it.
            let is_never_null =
                registers::has_needless_null_test(pointer, space, flow) && !flow.fact(pointer).may_stray;
            if is_never_null && !self.has_better_form(pointer, space) {
                self.plan.never_null.push(Narrow::Ready(*site.inst()));
            }
        }
    }

    /// A link's flat form is needed if it has a use that is not narrowed, or is a base of a link that is kept.
    fn decide_fates(&mut self) {
        let with_flat_uses =
            self.plan.links.iter().filter(|(_, link)| link.inst.has_more_uses_than(link.narrowed_uses));
        let mut needed_flat: Vec<_> = with_flat_uses.map(|(id, _)| id).collect();
        while let Some(id) = needed_flat.pop() {
            let link = &mut self.plan.links[id];
            if link.fate != Fate::Dropped {
                continue;
            }
            if self.flow.rules.can_widen(self.flow.fact(*link.inst), link.space) {
                link.fate = Fate::Recast;
                continue;
            }
            link.fate = Fate::Kept;
            for &base in self.plan.bases_of(id) {
                if let Narrow::Link(base) = base {
                    needed_flat.push(base);
                }
            }
        }
    }
}
