//! Gives every chosen version a function, and points every call at its version.

use cranelift_entity::PrimaryMap;

use super::boundary::{Given, Results};
use super::explain::Journal;
use super::findings::Findings;
use super::summary::Summaries;
use super::versions::{BodyId, Chosen};
use crate::analysis::calls::CallGraph;
use crate::analysis::copying::record_spent_budget;
use crate::domain::space::Pointer;
use crate::ir::{Editor, Function};

/// A function to narrow, with what all its callers pass.
pub struct Body<'ir> {
    pub function: Function<'ir>,
    pub inputs: Vec<Given>,
    pub posted: Pointer,
    pub callers: Vec<BodyId>,
}

/// What `results` and `findings` say of a function, they then say of its copies too.
pub fn make_bodies<'ir>(
    chosen: &PrimaryMap<BodyId, Chosen>,
    graph: &CallGraph<'ir>,
    summaries: &Summaries,
    results: &mut Results<'ir>,
    findings: &mut Findings<'ir>,
    journal: &mut Journal<'ir>,
    editor: &mut Editor<'ir>,
) -> PrimaryMap<BodyId, Body<'ir>> {
    let mut bodies = PrimaryMap::with_capacity(chosen.len());
    for version in chosen.values() {
        let member = &graph.members[version.member];
        let mut function = member.function;
        let (given, posted) = version.given_and_posted();
        if !version.is_original {
            function = copy(member.function, if given.is_empty() { &version.inputs } else { given }, editor);
            findings.extend_to_copy(member.function, function);
            if let Some(returned) = results.get(&member.function) {
                results.insert(function, returned.clone());
            }
            journal.note_copy(member.function, function);
        }
        // Another module's calls, or its definition, must not meet what is assumed of this one.
        if !member.has_unknown_callers && !function.is_local() && is_relied_on(function, given, results, findings) {
            editor.make_internal(function);
        }
        if let Some(budget) = version.exceeded_budget {
            record_spent_budget(function, budget, editor);
            if version.is_original {
                journal.note_exceeded_budget(function, budget);
            }
        }
        let inputs = summaries[version.member].given(version.inputs.iter().copied());
        bodies.push(Body { function, inputs, posted, callers: Vec::new() });
    }

    // Until now every call, in the copies too, has gone to an original.
    for (caller, version) in chosen {
        let mut instructions = bodies[caller].function.instructions().enumerate();
        for (site, &callee) in summaries[version.member].calls.iter().zip(&version.callees) {
            bodies[callee].callers.push(caller);
            if !chosen[callee].is_original {
                let call = instructions.find(|&(number, _)| number == site.number).and_then(|(_, inst)| inst.as_call());
                editor.set_callee(call.expect("a copy has the calls of its original"), bodies[callee].function);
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
    editor.copy_function(original, &format!("{}.as.{}", original.name(), spaces.join("_")))
}

/// Whether any fact may rest on its having this body and only these callers. One about memory may rest on any function.
fn is_relied_on<'ir>(
    function: Function<'ir>,
    given: &[Pointer],
    results: &Results<'ir>,
    findings: &Findings<'ir>,
) -> bool {
    let says_something = |fact: &Pointer| !fact.is_any();
    results.get(&function).is_some_and(|returned| returned.leaves.values().any(says_something))
        || given.iter().any(says_something)
        || !findings.is_empty()
}
