//! Decides which operands to narrow, and what becomes of the pointers behind them.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::flow::{Flow, Origin, pointer_operands};
use super::rules::Rules;
use super::sites::{Purpose, Site};
use super::table::Spaces;
use crate::domain::space::{Pointer, Space};
use crate::ir::{Editor, Inst, Intrinsic, Opcode, Value};

/// A narrow pointer, which may not exist yet.
#[derive(Clone, Copy)]
pub enum Narrow<'ir> {
    Ready(Value<'ir>),
    Link(usize),
    Cast(usize),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Cast<'ir> {
    pub pointer: Value<'ir>,
    pub space: u32,
    pub before: Inst<'ir>,
}

/// What becomes of the flat form of a link.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    /// Nothing needs it, so the instruction changes its type.
    Dropped,
    /// The instruction changes its type, and a cast serves the uses that stay flat.
    Recast,
    /// It stays, beside a narrow copy.
    Kept,
}

/// An instruction on the way from an object to a narrowed operand.
pub struct Link<'ir> {
    pub inst: Inst<'ir>,
    pub space: u32,
    pub fate: Fate,
    /// Its [`pointer_operands`], in [`Plan::operands`].
    pub operands: Range<usize>,
    narrowed_uses: usize,
}

pub struct Step<'ir> {
    pub site: Site<'ir>,
    pub space: u32,
    pub narrow: Narrow<'ir>,
    pub may_be_null: bool,
}

/// An operand that stays flat, and that LLVM's own inference would narrow to something that the target lacks.
pub struct Exposed<'ir> {
    pub site: Site<'ir>,
    pub register: char,
}

#[derive(Default)]
pub struct Plan<'ir> {
    pub steps: Vec<Step<'ir>>,
    pub links: Vec<Link<'ir>>,
    pub operands: Vec<Narrow<'ir>>,
    pub casts: Vec<Cast<'ir>>,
    /// Casts to the flat space that may be left unused, with their narrow sources.
    pub widenings: Vec<(Inst<'ir>, Value<'ir>)>,
    pub exposed: Vec<Exposed<'ir>>,
}

struct Planner<'a, 'ir> {
    flow: &'a Flow<'ir>,
    plan: Plan<'ir>,
    /// The narrow form of each node in its own space, once it has been asked for.
    forms: Vec<Option<Narrow<'ir>>>,
    cast_numbers: FxHashMap<Cast<'ir>, usize>,
}

impl<'ir> Plan<'ir> {
    pub fn new(flow: &Flow<'ir>) -> Self {
        let mut planner =
            Planner { flow, plan: Self::default(), forms: Vec::new(), cast_numbers: FxHashMap::default() };
        let is_same_copy = |a: &Site<'ir>, b: &Site<'ir>| a.inst == b.inst && b.purpose == Purpose::Read;
        for sites in flow.sites.chunk_by(is_same_copy) {
            match *sites {
                [destination, source] => planner.consider_copy(destination, source),
                _ => planner.consider(sites[0]),
            }
        }
        planner.follow_links();
        planner.decide_fates();
        planner.plan
    }

    pub fn explain(&self, rules: Rules<'ir>, editor: &Editor<'ir>) {
        if !self.steps.first().is_some_and(|step| editor.wants_remarks(*step.site.inst)) {
            return;
        }
        for step in &self.steps {
            let access = match step.site.purpose {
                Purpose::Read => "read from",
                Purpose::Write => "write to",
                _ => continue,
            };
            let message = || format!("generic access became a {access} {} memory", rules.space_name(step.space));
            editor.remark_passed(c"Narrowed", *step.site.inst, message);
        }
    }
}

impl<'ir> Planner<'_, 'ir> {
    fn consider(&mut self, site: Site<'ir>) {
        let (rules, fact) = (&self.flow.rules, self.flow.fact_at(site.inst, site.index, 0));
        if site.purpose == Purpose::Compare {
            return self.consider_comparison(site, fact);
        }
        let Some(space) = fact.single_space() else { return };
        let is_allowed = match site.purpose {
            Purpose::Read | Purpose::Write => rules.allows_operand(site.inst, site.index, space),
            Purpose::Query if site.inst.intrinsic() == Intrinsic::ObjectSize => {
                !fact.may_be_null && rules.is_exact(fact, space)
            }
            Purpose::Cast => {
                site.inst.ty().address_space() == Some(space)
                    && rules.cast_agrees(fact, space)
                    && self.has_better_form(site, space)
            }
            Purpose::Offer => rules.is_exact(fact, space) && rules.allows_operand(site.inst, site.index, space),
            _ => rules.is_exact(fact, space),
        };
        if is_allowed && super::OPERAND.allows() {
            self.add_step(site, space, fact);
        } else if !is_allowed && let Some(register) = rules.hiding_register(site.inst, site.index, space) {
            self.plan.exposed.push(Exposed { site, register });
        }
    }

    /// Narrows both sides of a copy at once, since a pair may be listed where neither half is. Says whether it did.
    fn consider_pair(&mut self, destination: Site<'ir>, source: Site<'ir>) -> bool {
        let [to_fact, from_fact] = [destination, source].map(|site| self.flow.fact_at(site.inst, site.index, 0));
        let Some((to, from)) = to_fact.single_space().zip(from_fact.single_space()) else { return false };
        let is_allowed = self.flow.rules.allows(destination.inst, Spaces::Two { to, from });
        if is_allowed && super::OPERAND.allows() {
            self.add_step(destination, to, to_fact);
            self.add_step(source, from, from_fact);
        }
        is_allowed
    }

    /// For a copy between two flat pointers. Each side is listed alone only while the other stays flat.
    fn consider_copy(&mut self, destination: Site<'ir>, source: Site<'ir>) {
        if self.consider_pair(destination, source) {
            return;
        }
        let steps_before = self.plan.steps.len();
        self.consider(destination);
        if self.plan.steps.len() == steps_before {
            self.consider(source);
        }
    }

    /// Whether the narrow form would be anything but this very cast.
    fn has_better_form(&self, cast: Site<'ir>, space: u32) -> bool {
        let pointer = cast.inst.operand(0);
        self.flow.fact(pointer, 0).single_space() == Some(space)
            && self.flow.node(pointer).is_none_or(|node| !matches!(self.origin(pointer, node, space), Origin::Opaque))
    }

    fn consider_comparison(&mut self, site: Site<'ir>, left: Pointer) {
        let (rules, both) = (&self.flow.rules, left.or(self.flow.fact_at(site.inst, 1, 0)));
        let Some(space) = both.single_space() else { return };
        let predicate = site.inst.old_predicate();
        let keeps_order = rules.keeps_order() && !both.may_be_null && !predicate.is_signed();
        if rules.is_exact(both, space)
            && (predicate.is_equality() || keeps_order || rules.is_noop(space))
            && super::OPERAND.allows()
        {
            self.add_step(site, space, both);
            self.add_step(Site { index: 1, ..site }, space, both);
        }
    }

    fn add_step(&mut self, site: Site<'ir>, space: u32, fact: Pointer) {
        // The target may decline an offer, and then still needs the flat form.
        let narrow = self.narrow(site.inst, site.index, space, site.purpose != Purpose::Offer);
        self.plan.steps.push(Step { site, space, narrow, may_be_null: fact.may_be_null });
    }

    fn origin(&self, pointer: Value<'ir>, node: usize, space: u32) -> Origin<'ir> {
        let is_mask = pointer.operator() == Some(Opcode::Call);
        match self.flow.origin(node) {
            Origin::Derived if is_mask && !self.flow.rules.mask_fits(pointer.operand(1), space) => Origin::Opaque,
            origin => origin,
        }
    }

    fn narrow(&mut self, user: Inst<'ir>, index: usize, space: u32, frees_flat_use: bool) -> Narrow<'ir> {
        let pointer = user.operand(index);
        let Some(node) = self.flow.node(pointer) else {
            return Narrow::Ready(self.flow.narrow_constant(pointer, space));
        };
        if self.flow.fact(pointer, 0).space != Space::One(space) {
            // It is in this space only under a guard, or it points nowhere.
            return self.cast(pointer, space, self.flow.guard(user, index).map(|guard| guard.start));
        }
        self.forms.resize(self.flow.node_count(), None);
        let form = self.forms[node].unwrap_or_else(|| match (self.origin(pointer, node, space), pointer.as_inst()) {
            (Origin::Widened(narrow), Some(inst)) => {
                self.plan.widenings.push((inst, narrow));
                Narrow::Ready(narrow)
            }
            (Origin::Derived, Some(inst)) => {
                self.plan.links.push(Link { inst, space, fate: Fate::Dropped, operands: 0..0, narrowed_uses: 0 });
                Narrow::Link(self.plan.links.len() - 1)
            }
            _ => self.cast(pointer, space, None),
        });
        if let Narrow::Link(link) = form {
            self.plan.links[link].narrowed_uses += usize::from(frees_flat_use);
        }
        self.forms[node] = Some(form);
        form
    }

    /// A cast at the given place, or else as early as the pointer exists.
    fn cast(&mut self, pointer: Value<'ir>, space: u32, before: Option<Inst<'ir>>) -> Narrow<'ir> {
        let before = before.or_else(|| match pointer.as_inst() {
            Some(inst) => inst.point_after(),
            None => self.flow.numbering.instructions().first().copied(),
        });
        let cast = Cast { pointer, space, before: before.expect("a pointer with no place for a cast has no space") };
        Narrow::Cast(*self.cast_numbers.entry(cast).or_insert_with(|| {
            self.plan.casts.push(cast);
            self.plan.casts.len() - 1
        }))
    }

    fn follow_links(&mut self) {
        let mut next = 0;
        while let Some(&Link { inst, space, .. }) = self.plan.links.get(next) {
            let start = self.plan.operands.len();
            for index in pointer_operands(inst) {
                let narrow = self.narrow(inst, index, space, true);
                self.plan.operands.push(narrow);
            }
            self.plan.links[next].operands = start..self.plan.operands.len();
            next += 1;
        }
    }

    fn decide_fates(&mut self) {
        let Plan { links, operands, .. } = &mut self.plan;
        let has_flat_use = |&link: &usize| links[link].inst.has_more_uses_than(links[link].narrowed_uses);
        let mut needed_flat: Vec<_> = (0..links.len()).filter(has_flat_use).collect();
        while let Some(link) = needed_flat.pop() {
            let link = &mut links[link];
            if link.fate != Fate::Dropped {
                continue;
            }
            if self.flow.rules.can_widen(self.flow.fact(*link.inst, 0), link.space) {
                link.fate = Fate::Recast;
                continue;
            }
            link.fate = Fate::Kept;
            for &operand in &operands[link.operands.clone()] {
                if let Narrow::Link(source) = operand {
                    needed_flat.push(source);
                }
            }
        }
    }
}
