//! Chooses the versions of each function, from the kernels down, and makes the copies.
//!
//! Calls share a version wherever that leaves no access generic that either would have had narrowed.

use std::collections::BTreeSet;

use super::flow::{Input, Loaded, Results};
use super::summary::{Facts, Summary};
use crate::analysis::calls::CallGraph;
use crate::analysis::copying::may_be_copied;
use crate::analysis::old_graph::Graph;
use crate::domain::Lattice;
use crate::domain::space::Pointer;
use crate::ir::{Editor, Function};

/// The most instructions that the copies of one function may add up to.
pub const DEFAULT_BUDGET: u32 = 20_000;
const MOST_COPIES: usize = 16;

/// Marks a function with the budget that it has used up, so that running again does not spend it twice.
const BUDGET_SPENT: &str = "ferrule-budget-spent";

struct Version {
    member: usize,
    inputs: Facts,
    /// The version that each of the summary's calls goes to.
    callees: Vec<usize>,
}

/// A function to narrow, with what all its callers pass.
pub struct Body<'ir> {
    pub function: Function<'ir>,
    pub inputs: Vec<(Input, Pointer)>,
    pub callers: Vec<usize>,
}

struct Chooser<'a, 'ir> {
    graph: &'a CallGraph<'ir>,
    summaries: &'a [Summary],
    budget: u32,
    versions: Vec<Version>,
    of_member: Vec<Vec<usize>>,
    is_over_budget: Vec<bool>,
    /// Found out when a copy is first wanted.
    is_copyable: Vec<Option<bool>>,
    /// (member, version). Taking the greatest settles callers before their callees.
    pending: BTreeSet<(usize, usize)>,
}

impl Chooser<'_, '_> {
    fn add(&mut self, member: usize, inputs: Facts) -> usize {
        let version = self.versions.len();
        self.versions.push(Version { member, inputs, callees: Vec::new() });
        self.of_member[member].push(version);
        self.pending.insert((member, version));
        version
    }

    fn can_copy(&mut self, member: usize) -> bool {
        *self.is_copyable[member].get_or_insert_with(|| may_be_copied(self.graph.members[member].function))
    }

    fn affords_copy(&self, member: usize) -> bool {
        let spent = self.graph.members[member].function.string_attribute(BUDGET_SPENT);
        let copies = self.of_member[member].len();
        copies <= MOST_COPIES
            && copies * self.summaries[member].size <= self.budget as usize
            && spent.and_then(|spent| spent.parse().ok()).is_none_or(|spent: u32| spent < self.budget)
    }

    /// How many needs the version's callers, and how many the new call, would lose by sharing it.
    fn losses(&self, version: usize, actual: &[Pointer]) -> (usize, usize) {
        let Version { member, inputs, .. } = &self.versions[version];
        self.summaries[*member].needs.iter().fold((0, 0), |(theirs, ours), need| {
            let (old, new) = (need.given(inputs), need.given(actual));
            let loss = |side: Pointer| usize::from(side.single_space().is_some() && old.or(new).is_any());
            (theirs + loss(old), ours + loss(new))
        })
    }

    fn version_for(&mut self, member: usize, actual: Facts) -> usize {
        let closest = self.of_member[member].iter().map(|&version| (self.losses(version, &actual), version)).min();
        let Some((losses, version)) = closest else { return self.add(member, actual) };
        if losses != (0, 0) && self.can_copy(member) && super::COPY.allows() {
            if self.affords_copy(member) {
                return self.add(member, actual);
            }
            self.is_over_budget[member] = true;
        }
        for (input, fact) in self.versions[version].inputs.iter_mut().zip(&actual) {
            if input.join(fact) {
                self.pending.insert((member, version));
            }
        }
        version
    }

    /// The versions that are still called once every choice is final, callees first.
    fn choose(&mut self) -> Vec<usize> {
        let open = (0..self.summaries.len()).filter(|&member| self.graph.members[member].has_unknown_callers);
        let unknown = |member: usize| (member, smallvec::smallvec![Pointer::ANY; self.summaries[member].inputs.len()]);
        let roots: Vec<_> = open.map(unknown).collect();
        let roots: Vec<_> = roots.into_iter().map(|(member, inputs)| self.add(member, inputs)).collect();
        while let Some((member, version)) = self.pending.pop_last() {
            let (inputs, calls) = (self.versions[version].inputs.clone(), &self.summaries[member].calls);
            let callees = calls.iter().map(|call| {
                self.version_for(call.callee, call.actual.iter().map(|fact| fact.given(&inputs)).collect())
            });
            self.versions[version].callees = callees.collect();
        }
        let edges: Vec<_> = (self.versions.iter().zip(0..))
            .flat_map(|(version, caller)| version.callees.iter().map(move |&callee| (caller, callee as u32)))
            .collect();
        let calls = Graph::new(self.versions.len(), &edges);
        let (mut seen, mut live) = (vec![false; self.versions.len()], Vec::new());
        roots.into_iter().for_each(|root| calls.post_order_from(root, &mut seen, &mut live));
        self.of_member.iter_mut().for_each(|versions| versions.retain(|&version| seen[version]));
        live
    }
}

/// Gives every version a function, and points every call at its version. Callees come first in the result.
pub fn specialise<'ir>(
    graph: &CallGraph<'ir>,
    summaries: &[Summary],
    results: &mut Results<'ir>,
    loaded: &mut Loaded<'ir>,
    budget: Option<u32>,
    editor: &mut Editor<'ir>,
) -> Vec<Body<'ir>> {
    let is_copyable = vec![budget.is_none().then_some(false); summaries.len()];
    let budget = budget.unwrap_or(0);
    let (of_member, is_over_budget) = (vec![Vec::new(); summaries.len()], vec![false; summaries.len()]);
    let mut chooser = Chooser {
        graph,
        summaries,
        budget,
        versions: Vec::new(),
        of_member,
        is_over_budget,
        is_copyable,
        pending: BTreeSet::new(),
    };
    let live = chooser.choose();

    let mut places = vec![usize::MAX; chooser.versions.len()];
    let mut bodies = Vec::with_capacity(live.len());
    for (place, &version) in live.iter().enumerate() {
        let Version { member, inputs, .. } = &chooser.versions[version];
        let original = graph.members[*member].function;
        let function = if chooser.of_member[*member][0] == version { original } else { copy(original, inputs, editor) };
        if let Some(returned) = results.get(&original).filter(|_| function != original) {
            results.insert(function, returned.clone());
        }
        if function != original && !loaded.is_empty() {
            let pairs = original.instructions().zip(function.instructions());
            let copied: Vec<_> = pairs.filter_map(|(inst, copy)| Some((copy, *loaded.get(&inst)?))).collect();
            loaded.extend(copied);
        }
        // Another module's calls, or its definition, must not meet what is assumed of this one.
        let returns_known =
            results.get(&function).is_some_and(|returned| !returned.leaves.iter().all(|leaf| leaf.is_any()));
        let is_relied_on = returns_known || !loaded.is_empty() || !inputs.iter().all(|input| input.is_any());
        if is_relied_on && !graph.members[*member].has_unknown_callers && !function.is_local() {
            editor.make_internal(function);
        }
        if chooser.is_over_budget[*member] {
            record_spent_budget(function, function == original, budget, editor);
        }
        places[version] = place;
        let inputs = summaries[*member].inputs.iter().copied().zip(inputs.iter().copied()).collect();
        bodies.push(Body { function, inputs, callers: Vec::new() });
    }

    for (place, version) in live.iter().map(|&version| &chooser.versions[version]).enumerate() {
        let mut instructions = bodies[place].function.instructions().enumerate();
        for (site, &callee) in summaries[version.member].calls.iter().zip(&version.callees) {
            let callee = &mut bodies[places[callee]];
            callee.callers.push(place);
            if callee.function != graph.members[site.callee].function {
                let call = instructions.find(|&(number, _)| number == site.number).and_then(|(_, inst)| inst.as_call());
                editor.set_callee(call.expect("a copy has the calls of its original"), callee.function);
            }
        }
    }
    bodies
}

/// The copy's name ends with the space of each input, or `x` where there is no one space.
fn copy<'ir>(original: Function<'ir>, inputs: &[Pointer], editor: &mut Editor<'ir>) -> Function<'ir> {
    let space = |input: &Pointer| input.single_space().map_or("x".to_owned(), |space| space.to_string());
    let spaces: Vec<_> = inputs.iter().map(space).collect();
    // PTX has no dots in names, but its code generator renames internal functions.
    let copy = editor.copy_function(original, &format!("{}.as.{}", original.name(), spaces.join("_")));
    editor.remark_passed(c"Specialised", *original, || {
        format!("'{}' copied as '{}' for the address spaces of its arguments", original.name(), copy.name())
    });
    copy
}

fn record_spent_budget<'ir>(function: Function<'ir>, is_original: bool, budget: u32, editor: &mut Editor<'ir>) {
    if function.string_attribute(BUDGET_SPENT).and_then(|spent| spent.parse().ok()) < Some(budget) {
        editor.set_string_attribute(function, BUDGET_SPENT, &budget.to_string());
    }
    if is_original {
        editor.remark_missed(c"OverBudget", *function, || {
            format!(
                "'{}' is called with more address spaces than it can be copied for: its copies may number \
                 {MOST_COPIES} and have {budget} instructions in all; raise that with ferrule-infer-as<budget=N>",
                function.name()
            )
        });
    }
}
