//! Finds the accesses that will be generic in the final code, and groups them by cause.

use std::cmp::Reverse;

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;

use super::back_end::BackEnd;
use super::causes::Cause;
use super::reach::{Audience, Reach};
use super::tracer::Tracer;
use crate::analysis::graph::id;
use crate::ir::{Function, Inst, Use, Value};
use crate::passes::infer_as::rules::Rules;
use crate::passes::infer_as::sites;

id!(GroupId);

/// A cause, and the accesses that it holds back.
pub struct Group<'ir> {
    pub cause: Cause<'ir>,
    pub accesses: Vec<Inst<'ir>>,
}

impl<'ir> Group<'ir> {
    /// The instruction or function at which to tell of it. A variable has no place for a remark, and an instruction that
    /// LLVM has merged from several has no line; then an access stands in.
    pub fn subject(&self) -> Value<'ir> {
        let at = self.cause.at;
        let own = (at.as_inst().is_some() || at.as_function().is_some()).then_some(at);
        let mut candidates = own.into_iter().chain(self.accesses.iter().map(|access| **access));
        candidates.find(|value| value.source_line().is_some()).or(own).unwrap_or(*self.accesses[0])
    }
}

/// All the inlined copies of a line are one place.
#[derive(PartialEq, Eq, Hash)]
enum Place<'ir> {
    Line(String),
    Unknown(Value<'ir>),
}

#[derive(Default)]
struct Grouping<'ir> {
    groups: PrimaryMap<GroupId, Group<'ir>>,
    ids: FxHashMap<(Place<'ir>, String), GroupId>,
}

impl<'ir> Grouping<'ir> {
    fn add(&mut self, cause: Cause<'ir>, access: Inst<'ir>) {
        let place = cause.at.source_line().map_or(Place::Unknown(cause.at), Place::Line);
        let key = (place, cause.story.clone());
        let id = *self.ids.entry(key).or_insert_with(|| self.groups.push(Group { cause, accesses: Vec::new() }));
        self.groups[id].accesses.push(access);
    }

    fn largest_first(self) -> Vec<Group<'ir>> {
        let mut groups = Vec::from(self.groups);
        groups.sort_by_key(|group| Reverse(group.accesses.len()));
        groups
    }
}

pub struct Census<'ir> {
    /// The causes that hold back most come first.
    pub in_kernels: Vec<Group<'ir>>,
    /// The addresses of the generic accesses in each function that has any, and that no kernel reaches.
    pub for_other_modules: Vec<(Function<'ir>, Vec<Use<'ir>>)>,
}

impl<'ir> Census<'ir> {
    pub fn take(tracer: &Tracer<'_, 'ir>, reach: &Reach<'ir>) -> Self {
        let mut in_kernels = Grouping::default();
        let mut for_other_modules = Vec::new();
        for &function in tracer.functions {
            let rules = tracer.rules(function);
            match reach.audience(function) {
                Audience::Kernels => {
                    for address in generic_addresses(function, rules) {
                        in_kernels.add(tracer.cause(address, &rules), address.inst());
                    }
                }
                Audience::OtherModules => for_other_modules.push((function, generic_addresses(function, rules))),
                Audience::Nobody => {}
            }
        }
        for_other_modules.retain(|(_, addresses)| !addresses.is_empty());
        Self { in_kernels: in_kernels.largest_first(), for_other_modules }
    }

    pub fn count_for_other_modules(&self) -> usize {
        self.for_other_modules.iter().map(|(_, addresses)| addresses.len()).sum()
    }
}

/// The address of each access, in any space.
pub fn addresses<'ir>(function: Function<'ir>, rules: &Rules<'ir>) -> Vec<Use<'ir>> {
    let mut addresses = Vec::new();
    for inst in function.instructions() {
        sites::visit(inst, rules, |operand, purpose| {
            if purpose.is_access() {
                addresses.push(operand);
            }
        });
    }
    addresses
}

fn generic_addresses<'ir>(function: Function<'ir>, rules: Rules<'ir>) -> Vec<Use<'ir>> {
    let mut addresses = addresses(function, &rules);
    addresses.retain(|address| rules.is_flat(address.value()));
    if !addresses.is_empty() {
        let back_end = BackEnd::new(function, rules);
        addresses.retain(|&address| !back_end.narrows(address));
    }
    addresses
}
