//! Solves each function once, with symbolic inputs, for what it returns, passes on and accesses.

use smallvec::SmallVec;

use super::flow::{Boundary, Flow, Input, Loaded, Results, Returned};
use super::leaves::Leaves;
use super::rules::Rules;
use super::sites::Purpose;
use crate::analysis::calls::{CallGraph, Member};
use crate::analysis::old_graph::Worklist;
use crate::domain::Lattice;
use crate::domain::space::Pointer;
use crate::ir::{Attribute, AttributeSlot, Editor, Function};

/// Past this many needs, further ones are recorded input by input.
const MOST_NEEDS: usize = 32;

/// With these, the parameter is not simply the pointer that the caller passed.
const SPECIAL_PASSING: [Attribute; 6] = [
    Attribute::ByVal,
    Attribute::ByRef,
    Attribute::InAlloca,
    Attribute::Preallocated,
    Attribute::SwiftError,
    Attribute::Nest,
];

pub type Facts = SmallVec<[Pointer; 4]>;

pub struct CallSite {
    /// The call's number among its function's instructions.
    pub number: usize,
    pub callee: usize,
    /// A fact for each input of the callee, in terms of the caller's.
    pub actual: Facts,
}

#[derive(Default)]
pub struct Summary {
    pub inputs: Vec<Input>,
    /// The pointers whose space depends on the inputs and is wanted, here or in a callee.
    pub needs: Vec<Pointer>,
    pub calls: Vec<CallSite>,
    pub size: usize,
}

impl Summary {
    fn add_need(&mut self, pointer: Pointer) {
        let add = |needs: &mut Vec<Pointer>, need| {
            if !needs.contains(&need) {
                needs.push(need);
            }
        };
        if pointer.inputs != 0 && self.needs.len() < MOST_NEEDS {
            add(&mut self.needs, Pointer { space: pointer.space, inputs: pointer.inputs, ..Pointer::NOWHERE });
        } else {
            pointer.input_positions().for_each(|position| add(&mut self.needs, Pointer::input(position)));
        }
    }
}

fn inputs_of<'ir>(function: Function<'ir>, leaves: &mut Leaves<'ir>) -> Vec<Input> {
    let plain = function.arguments().filter(|argument| !SPECIAL_PASSING.iter().any(|&way| argument.has_attribute(way)));
    let each = plain.flat_map(|argument| {
        (0..leaves.count(argument.ty())).map(move |leaf| Input { argument: argument.position(), leaf })
    });
    each.take(Pointer::MOST_INPUTS).collect()
}

/// Whether a call runs this very body, or will once the function has been made internal.
pub fn body_is_final(member: &Member<'_>) -> bool {
    let function = member.function;
    !function.is_interposable()
        && !function.is_entry_point()
        && (function.has_exact_definition() || !member.has_unknown_callers)
}

pub fn summarise<'ir>(
    graph: &CallGraph<'ir>,
    loaded: &Loaded<'ir>,
    editor: &Editor<'ir>,
    rules_for: impl Fn(Function<'ir>, &Editor<'ir>) -> Rules<'ir>,
) -> (Vec<Summary>, Results<'ir>) {
    let (mut summaries, mut results) = (Vec::new(), Results::default());
    for member in &graph.members {
        let mut leaves = Leaves::new(&rules_for(member.function, editor));
        let (inputs, returned) = (inputs_of(member.function, &mut leaves), leaves.count(member.function.result_type()));
        if returned > 0 && body_is_final(member) {
            results
                .insert(member.function, Returned { inputs: inputs.clone(), leaves: vec![Pointer::NOWHERE; returned] });
        }
        summaries.push(Summary { inputs, ..Summary::default() });
    }

    let mut pending = Worklist::with_all(summaries.len());
    while let Some(at) = pending.pop() {
        let function = graph.members[at].function;
        let inputs: Vec<_> = summaries[at].inputs.iter().copied().zip((0..).map(Pointer::input)).collect();
        let boundary = Boundary { inputs: &inputs, results: Some(&results), loaded: Some(loaded) };
        let flow = Flow::solve(function, rules_for(function, editor), boundary, editor);
        let mut changed = update(at, &flow, graph, &mut summaries);
        for (leaf, returned) in
            results.get_mut(&function).into_iter().flat_map(|result| result.leaves.iter_mut().enumerate())
        {
            for &exit in &flow.returns {
                changed |= returned.join(&flow.rules.across_call(flow.fact_at(exit, 0, leaf)));
            }
        }
        if changed {
            graph.members[at].callers.iter().for_each(|&caller| pending.push(caller));
        }
    }
    (summaries, results)
}

/// Records a function's calls and needs, and says whether it has new needs.
fn update<'ir>(at: usize, flow: &Flow<'ir>, graph: &CallGraph<'ir>, summaries: &mut [Summary]) -> bool {
    let mut calls = Vec::new();
    let mut needs = Vec::new();
    for &call in &flow.calls {
        let Some(callee) = graph.callee(call) else { continue };
        let fact = |input: &Input| {
            let is_copied = call.has_attribute(AttributeSlot::Parameter(input.argument), Attribute::ByVal);
            if is_copied {
                Pointer::ANY
            } else {
                flow.rules.across_call(flow.fact_at(*call, input.argument, input.leaf))
            }
        };
        let actual: Facts = summaries[callee].inputs.iter().map(fact).collect();
        needs.extend(summaries[callee].needs.iter().map(|need| need.given(&actual)));
        calls.push(CallSite { number: flow.numbering.of(*call), callee, actual });
    }
    let wanted =
        flow.sites.iter().filter(|site| matches!(site.purpose, Purpose::Read | Purpose::Write | Purpose::Offer));
    let summary = &mut summaries[at];
    let known_needs = summary.needs.len();
    wanted.map(|site| flow.fact_at(site.inst, site.index, 0)).chain(needs).for_each(|need| summary.add_need(need));
    summary.calls = calls;
    summary.size = flow.numbering.instructions().len();
    summary.needs.len() > known_needs
}
