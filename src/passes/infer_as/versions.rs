//! Chooses the versions of each function, from the kernels down.
//!
//! A *version* is a function with a fact for each of its inputs, and an edge from each of its calls to a version of the
//! callee. Calls share a version wherever that leaves no access generic that either would have had narrowed. If `@f`
//! stores through its first argument and only compares its second, these calls make two versions:
//!
//! ```text
//! call void @f(ptr %shared, ptr %shared)      ; the first: (shared, shared)
//! call void @f(ptr %shared, ptr %global)      ; loses nothing by sharing it, which makes it (shared, any)
//! call void @f(ptr %global, ptr %global)      ; would lose the store, so the second: (global, global)
//! ```
//!
//! Between steps, each call of a version that is not pending goes to one whose inputs cover what it passes. A version
//! is pending when it is new and when its inputs have grown. A function has a bounded number of versions and inputs only
//! rise, so it ends. Callers go first, so without recursion each version is visited once.

use std::collections::BTreeSet;

use cranelift_entity::{EntitySet, PrimaryMap, SecondaryMap};

use super::counters::COPY;
use super::summary::{Facts, Summaries};
use crate::analysis::calls::{CallGraph, MemberId};
use crate::analysis::copying::{affords_copies, may_be_copied};
use crate::analysis::graph::{Graph, id};
use crate::domain::Lattice;
use crate::domain::space::Pointer;

#[derive(Clone, Copy)]
pub enum Copying {
    Forbidden,
    /// The copies of one function may add up to this many instructions.
    Within {
        budget: u32,
    },
}

id!(VersionId);
id!(
    /// A version that is in the final choice. Callees come before their callers, cycles aside.
    pub BodyId
);

pub struct Chosen {
    pub member: MemberId,
    pub inputs: Facts,
    /// Where each of the summary's calls goes.
    pub callees: Vec<BodyId>,
    /// The function itself serves its oldest version, which is the one for unknown callers if it has any.
    pub is_original: bool,
    /// The budget, if it was too small for the copies that this function should have had.
    pub exceeded_budget: Option<u32>,
}

impl Chosen {
    /// The facts of the pointers that it is given, and that of those which its launch may find in global memory.
    pub fn given_and_posted(&self) -> (&[Pointer], Pointer) {
        let (&posted, given) = self.inputs.split_last().expect("the launch is an input");
        (given, posted)
    }
}

struct Version {
    member: MemberId,
    inputs: Facts,
    callees: Vec<VersionId>,
}

/// The versions of one function.
#[derive(Clone, Default)]
struct Family {
    versions: Vec<VersionId>,
    /// Found out when a copy is first wanted.
    is_copyable: Option<bool>,
    exceeded_budget: Option<u32>,
}

/// How many needs would lose their space if a call shared a version. The version's callers count for more.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Losses {
    of_its_callers: usize,
    of_new_call: usize,
}

struct Chooser<'a, 'ir> {
    graph: &'a CallGraph<'ir>,
    summaries: &'a Summaries,
    copying: Copying,
    versions: PrimaryMap<VersionId, Version>,
    families: SecondaryMap<MemberId, Family>,
    /// Taking the greatest settles callers before their callees.
    pending: BTreeSet<(MemberId, VersionId)>,
}

/// `posted` gives what a launch that starts at a function may find in global memory.
pub fn choose(
    graph: &CallGraph<'_>,
    summaries: &Summaries,
    copying: Copying,
    posted: impl Fn(MemberId) -> Pointer,
) -> PrimaryMap<BodyId, Chosen> {
    let mut chooser = Chooser {
        graph,
        summaries,
        copying,
        versions: PrimaryMap::new(),
        families: SecondaryMap::new(),
        pending: BTreeSet::new(),
    };
    let mut roots = Vec::new();
    for (member, summary) in summaries {
        if graph.members[member].has_unknown_callers {
            let inputs = summary.inputs.iter().map(|_| Pointer::ANY).chain([posted(member)]);
            roots.push(chooser.add(member, inputs.collect()));
        }
    }
    while let Some((_, version)) = chooser.pending.pop_last() {
        chooser.choose_callees(version);
    }
    chooser.reached_from(&roots)
}

impl Chooser<'_, '_> {
    fn add(&mut self, member: MemberId, inputs: Facts) -> VersionId {
        let version = self.versions.push(Version { member, inputs, callees: Vec::new() });
        self.families[member].versions.push(version);
        self.pending.insert((member, version));
        version
    }

    fn choose_callees(&mut self, version: VersionId) {
        let inputs = self.versions[version].inputs.clone();
        let calls = &self.summaries[self.versions[version].member].calls;
        let mut callees = Vec::with_capacity(calls.len());
        for call in calls {
            let actual = call.actual.iter().map(|fact| fact.given(&inputs)).collect();
            callees.push(self.version_for(call.callee, actual));
        }
        self.versions[version].callees = callees;
    }

    /// A version whose inputs cover `actual`.
    fn version_for(&mut self, member: MemberId, actual: Facts) -> VersionId {
        let candidates = self.families[member].versions.iter().map(|&version| (self.losses(version, &actual), version));
        let Some((losses, closest)) = candidates.min() else { return self.add(member, actual) };
        if losses != Losses::default()
            && let Copying::Within { budget } = self.copying
            && self.is_copyable(member)
            && COPY.allows()
        {
            // This counts the new copy, in place of the original.
            let copies = self.families[member].versions.len();
            if affords_copies(self.graph.members[member].function, copies, self.summaries[member].size, budget) {
                return self.add(member, actual);
            }
            self.families[member].exceeded_budget = Some(budget);
        }
        for (input, fact) in self.versions[closest].inputs.iter_mut().zip(&actual) {
            if input.join(fact) {
                self.pending.insert((member, closest));
            }
        }
        closest
    }

    fn losses(&self, version: VersionId, actual: &[Pointer]) -> Losses {
        let Version { member, inputs, .. } = &self.versions[version];
        let mut losses = Losses::default();
        for need in &self.summaries[*member].needs {
            let for_its_callers = need.given(inputs);
            let for_new_call = need.given(actual);
            if for_its_callers.or(for_new_call).is_any() {
                losses.of_its_callers += usize::from(for_its_callers.single_space().is_some());
                losses.of_new_call += usize::from(for_new_call.single_space().is_some());
            }
        }
        losses
    }

    fn is_copyable(&mut self, member: MemberId) -> bool {
        *self.families[member].is_copyable.get_or_insert_with(|| may_be_copied(self.graph.members[member].function))
    }

    /// A version may have lost its callers when their inputs grew, so only those that are still called get a body.
    fn reached_from(&self, roots: &[VersionId]) -> PrimaryMap<BodyId, Chosen> {
        let mut edges = Vec::new();
        for (caller, version) in &self.versions {
            edges.extend(version.callees.iter().map(|&callee| (caller, callee)));
        }
        let calls = Graph::new(self.versions.len(), &edges);
        let mut reached = EntitySet::new();
        let mut order = Vec::new();
        for &root in roots {
            calls.post_order_from(root, &mut reached, &mut order);
        }

        let order = PrimaryMap::<BodyId, VersionId>::from(order);
        let mut bodies = SecondaryMap::new();
        for (body, &version) in &order {
            bodies[version] = Some(body);
        }
        let chosen = |&version: &VersionId| {
            let Version { member, inputs, callees } = &self.versions[version];
            let family = &self.families[*member];
            let oldest = family.versions.iter().copied().find(|&version| reached.contains(version));
            Chosen {
                member: *member,
                inputs: inputs.clone(),
                callees: callees.iter().map(|&callee| bodies[callee].expect("its caller is reached")).collect(),
                is_original: oldest == Some(version),
                exceeded_budget: family.exceeded_budget,
            }
        };
        order.values().map(chosen).collect()
    }
}
