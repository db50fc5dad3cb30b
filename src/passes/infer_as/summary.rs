//! Solves each function with symbolic inputs, for what it returns, passes on and accesses.
//!
//! A *need* is a pointer whose space depends on the inputs and is wanted, in the function or in a callee. Here there is
//! one, "input 0 or input 1", so a call gains only if both are in the same space. The function returns "input 1".
//!
//! ```text
//! define ptr @f(ptr %a, ptr %b, i1 %c) {
//!   %p = select i1 %c, ptr %a, ptr %b
//!   store i32 0, ptr %p
//!   ret ptr %b
//! ```
//!
//! Callees are solved first, and a function is solved again when a callee's result or needs have grown. So a function
//! that is not pending agrees with its callees. Results start at "nowhere" and only rise in a lattice of finite height,
//! and needs are only added, up to a limit; so it ends. Without recursion, each function is solved once.

use cranelift_entity::PrimaryMap;
use smallvec::SmallVec;

use super::boundary::{Boundary, FoundPointers, Given, Input, Results, Returned};
use super::flow::{self, Flow};
use super::leaves::Leaves;
use super::mode::Mode;
use super::rules::Rules;
use super::sites::Purpose;
use crate::analysis::calls::{CallGraph, MemberId};
use crate::analysis::graph::Worklist;
use crate::domain::Lattice;
use crate::domain::space::Pointer;
use crate::ir::{Attribute, AttributeSlot, Call, Editor, Function};

/// Past this many needs, further ones are recorded input by input.
const MOST_NEEDS: usize = 32;

/// With these, the parameter is not simply the pointer that the caller passed.
pub const SPECIAL_PASSING: [Attribute; 6] = [
    Attribute::ByVal,
    Attribute::ByRef,
    Attribute::InAlloca,
    Attribute::Preallocated,
    Attribute::SwiftError,
    Attribute::Nest,
];

/// A fact for each input of a function, and last one for what its launch may find in global memory.
pub type Facts = SmallVec<[Pointer; 4]>;

pub struct CallSite {
    /// The call's number among its function's instructions, which also finds it in a copy.
    pub number: usize,
    pub callee: MemberId,
    /// What it passes, in terms of the caller's inputs.
    pub actual: Facts,
}

#[derive(Default)]
pub struct Summary {
    pub inputs: Vec<Input>,
    pub needs: Vec<Pointer>,
    /// In layout order.
    pub calls: Vec<CallSite>,
    /// The number of its instructions.
    pub size: usize,
}

pub type Summaries = PrimaryMap<MemberId, Summary>;

impl Summary {
    /// Pairs each input with its fact.
    pub fn given(&self, facts: impl Iterator<Item = Pointer>) -> Vec<Given> {
        self.inputs.iter().zip(facts).map(|(&input, fact)| Given { input, fact }).collect()
    }

    /// What stands for the last of the [`Facts`], if the inputs leave a position for it.
    fn posted(&self) -> Pointer {
        if self.inputs.len() < Pointer::MOST_INPUTS { Pointer::input(self.inputs.len()) } else { Pointer::ANY }
    }

    pub fn want(&mut self, pointer: Pointer) {
        if pointer.inputs != 0 && self.needs.len() < MOST_NEEDS {
            self.add_need(Pointer { space: pointer.space, inputs: pointer.inputs, ..Pointer::NOWHERE });
        } else {
            for position in pointer.input_positions() {
                self.add_need(Pointer::input(position));
            }
        }
    }

    fn add_need(&mut self, need: Pointer) {
        if !self.needs.contains(&need) {
            self.needs.push(need);
        }
    }
}

pub fn summarise<'ir>(
    graph: &CallGraph<'ir>,
    found: &FoundPointers<'ir>,
    mode: Mode,
    editor: &Editor<'ir>,
) -> (Summaries, Results<'ir>) {
    let mut summaries = Summaries::new();
    let mut results = Results::default();
    for member in graph.members.values() {
        let mut leaves = Leaves::new(&Rules::of(member.function, editor, mode));
        let inputs = inputs_of(member.function, &mut leaves);
        let returned: PrimaryMap<_, _> = leaves.of(member.function.result_type()).map(|_| Pointer::NOWHERE).collect();
        if !returned.is_empty() && member.body_is_final() {
            results.insert(member.function, Returned { inputs: inputs.clone(), leaves: returned });
        }
        summaries.push(Summary { inputs, ..Summary::default() });
    }

    let mut pending = Worklist::with_all(summaries.len());
    while let Some(member) = pending.pop() {
        let function = graph.members[member].function;
        let inputs = summaries[member].given((0..).map(Pointer::input));
        let posted = summaries[member].posted();
        let boundary = Boundary { inputs: &inputs, results: Some(&results), found: Some(found), posted };
        let flow = flow::solve(function, Rules::of(function, editor, mode), boundary, editor);
        let mut has_grown = update_summary(member, &flow, graph, &mut summaries);
        if let Some(returned) = results.get_mut(&function) {
            has_grown |= update_result(returned, &flow);
        }
        if has_grown {
            for &caller in &graph.members[member].callers {
                pending.push(caller);
            }
        }
    }
    (summaries, results)
}

fn inputs_of<'ir>(function: Function<'ir>, leaves: &mut Leaves<'ir>) -> Vec<Input> {
    let mut inputs = Vec::new();
    for argument in function.arguments() {
        let leaves = leaves.of(argument.ty());
        if leaves.len() > 0 && !SPECIAL_PASSING.iter().any(|&way| argument.has_attribute(way)) {
            inputs.extend(leaves.map(|leaf| Input { argument: argument.position(), leaf }));
        }
    }
    inputs.truncate(Pointer::MOST_INPUTS);
    inputs
}

/// Records a function's calls and needs, and says whether it has new needs.
fn update_summary<'ir>(member: MemberId, flow: &Flow<'ir>, graph: &CallGraph<'ir>, summaries: &mut Summaries) -> bool {
    let mut calls = Vec::new();
    let mut needs_of_callees = Vec::new();
    for &call in &flow.calls {
        let Some(callee) = graph.callee(call) else { continue };
        let mut actual: Facts = summaries[callee].inputs.iter().map(|&input| passed(call, input, flow)).collect();
        actual.push(summaries[member].posted());
        needs_of_callees.extend(summaries[callee].needs.iter().map(|need| need.given(&actual)));
        calls.push(CallSite { number: flow.numbering.of(*call), callee, actual });
    }

    let summary = &mut summaries[member];
    summary.calls = calls;
    summary.size = flow.numbering.instructions().len();
    let needs_before = summary.needs.len();
    for site in &flow.sites {
        if site.purpose.is_access() || site.purpose == Purpose::Offer {
            summary.want(flow.fact_at(site.operand));
        }
    }
    for need in needs_of_callees {
        summary.want(need);
    }
    summary.needs.len() > needs_before
}

/// What a call passes for one input of its callee.
fn passed<'ir>(call: Call<'ir>, input: Input, flow: &Flow<'ir>) -> Pointer {
    if call.has_attribute(AttributeSlot::Parameter(input.argument), Attribute::ByVal) {
        // The callee gets the address of a copy.
        return Pointer::ANY;
    }
    flow.rules.across_call(flow.leaf_fact_at(call.argument(input.argument), input.leaf))
}

/// Says whether it has grown.
fn update_result(returned: &mut Returned, flow: &Flow<'_>) -> bool {
    let mut has_grown = false;
    for (leaf, fact) in returned.leaves.iter_mut() {
        for &operand in &flow.returned {
            has_grown |= fact.join(&flow.rules.across_call(flow.leaf_fact_at(operand, leaf)));
        }
    }
    has_grown
}
