//! Lets a helper read a kernel's read-only buffer as the kernel itself would.
//!
//! A load from one of a launch's read-only [`buffers`] is invariant. The back ends see that only in the kernel. Here it is
//! carried to the loads of helpers whose address is based on nothing else, and on AMDGPU [`uniform`] makes them scalar.
//!
//! Such buffers are treated as a space of their own. So [`versions`] chooses, as it does for any space, which callers
//! can share a body, and [`copies`] makes the bodies.

mod buffers;
mod uniform;

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashSet;

use super::boundary::Input;
use super::callers::gpu_functions;
use super::counters::READ_ONLY;
use super::explain::Journal;
use super::leaves::Leaf;
use super::mode::Mode;
use super::summary::{CallSite, Summaries, Summary};
use super::versions::Copying;
use super::web::Web;
use super::{copies, versions};
use crate::analysis::calls::{CallGraph, MemberId};
use crate::analysis::graph::Worklist;
use crate::domain::gpu::{CONSTANT, GLOBAL};
use crate::domain::space::Pointer;
use crate::ir::{Arch, Argument, Attribute, AttributeSlot, Editor, Function, Load, Module, Value};
use buffers::{is_plain_pointer, keeps_object, read_only_buffers};

/// The space that the buffers count as. It shows only in the names of copies.
const UNCHANGING: u32 = CONSTANT;

pub fn mark_loads<'ir>(
    module: Module<'ir>,
    mode: Mode,
    copying: Copying,
    journal: &mut Journal<'ir>,
    editor: &mut Editor<'ir>,
) {
    // The mark speaks of the whole program, which to a link's optimiser is more than one launch.
    if mode.is_before_link {
        return;
    }
    let buffers = read_only_buffers(module);
    if buffers.is_empty() {
        return;
    }
    let graph = CallGraph::new(&gpu_functions(module, mode, editor));
    let summaries = summarise(&graph, &buffers);
    // AMDGPU gains only where an address is uniform too, which is too seldom to pay for copies.
    let copying = if module.arch() == Arch::Amdgpu { Copying::Forbidden } else { copying };
    let chosen = versions::choose(&graph, &summaries, copying, |_| Pointer::ANY);
    let bodies =
        copies::make_bodies(&chosen, &graph, &summaries, &mut <_>::default(), &mut <_>::default(), journal, editor);

    let mut marked = Vec::new();
    for body in bodies.values() {
        if body.inputs.iter().all(|given| given.fact.is_any()) {
            continue;
        }
        let mut facts = vec![Pointer::ANY; body.function.arguments().len()];
        for given in &body.inputs {
            facts[given.input.argument] = given.fact;
        }
        marked.extend(mark_in(body.function, &facts, editor));
    }
    if module.arch() == Arch::Amdgpu && !marked.is_empty() {
        uniform::make_scalar(&marked, module, mode, editor);
    }
}

/// The loads that could take the read-only path, and do not yet.
fn candidates(function: Function<'_>) -> impl Iterator<Item = Load<'_>> {
    function.instructions().filter_map(|inst| inst.as_load()).filter(|load| {
        // Every version can select these. NVPTX crashes at an invariant load that it cannot.
        let lane = load.ty().scalar();
        let has_plain_lanes = lane.is_pointer() || matches!(lane.bits(), Some(8 | 16 | 32 | 64));
        load.address().ty().address_space() == Some(GLOBAL)
            && has_plain_lanes
            && !load.is_volatile()
            && !load.is_atomic()
            && !load.has_mark("invariant.load")
    })
}

/// What the pointers of one function are based on, given a fact for each of its parameters.
fn bases_of<'ir>(pointers: impl Iterator<Item = Value<'ir>>, parameters: &[Pointer]) -> Web<'ir, Pointer> {
    Web::solve(pointers, |pointer, sources| {
        if let Some(parameter) = pointer.as_argument() {
            return parameters[parameter.position()];
        }
        match pointer.as_inst() {
            Some(inst) if keeps_object(inst) => sources.extend(inst.base_uses().map(|base| base.value())),
            _ if pointer.is_undef_or_poison() => {}
            _ => return Pointer::ANY,
        }
        Pointer::NOWHERE
    })
}

fn summarise<'ir>(graph: &CallGraph<'ir>, buffers: &FxHashSet<Argument<'ir>>) -> Summaries {
    let mut summaries = PrimaryMap::new();
    for member in graph.members.values() {
        let parameters = member.function.arguments().filter(|&parameter| is_plain_pointer(parameter));
        let inputs = parameters.map(|parameter| Input { argument: parameter.position(), leaf: Leaf::ONLY });
        summaries.push(Summary { inputs: inputs.take(Pointer::MOST_INPUTS).collect(), ..Summary::default() });
    }
    for member in graph.members.keys() {
        survey(member, graph, buffers, &mut summaries);
    }

    // A function needs of its inputs what its callees need of theirs. Its needs are bounded and only grow.
    let mut pending = Worklist::with_all(summaries.len());
    while let Some(member) = pending.pop() {
        let mut needs = Vec::new();
        for call in &summaries[member].calls {
            needs.extend(summaries[call.callee].needs.iter().map(|need| need.given(&call.actual)));
        }
        let count = summaries[member].needs.len();
        for need in needs {
            summaries[member].want(need);
        }
        if summaries[member].needs.len() > count {
            for &caller in &graph.members[member].callers {
                pending.push(caller);
            }
        }
    }
    summaries
}

/// Records a function's calls, its size, and what its own loads need.
fn survey<'ir>(
    member: MemberId,
    graph: &CallGraph<'ir>,
    buffers: &FxHashSet<Argument<'ir>>,
    summaries: &mut Summaries,
) {
    let function = graph.members[member].function;
    let mut parameters = vec![Pointer::ANY; function.arguments().len()];
    for (position, input) in summaries[member].inputs.iter().enumerate() {
        parameters[input.argument] = Pointer::input(position);
    }
    for buffer in function.arguments().filter(|argument| buffers.contains(argument)) {
        parameters[buffer.position()] = Pointer::in_space(UNCHANGING);
    }

    let mut calls = Vec::new();
    for (number, inst) in function.instructions().enumerate() {
        summaries[member].size += 1;
        if let Some(call) = inst.as_call()
            && let Some(callee) = graph.callee(call)
        {
            calls.push((number, call, callee));
        }
    }
    let addresses: Vec<_> = candidates(function).map(|load| load.address()).collect();
    let arguments = calls.iter().flat_map(|(_, call, _)| call.pointer_arguments()).map(|argument| argument.value());
    let bases = bases_of(addresses.iter().copied().chain(arguments), &parameters);

    for address in addresses {
        summaries[member].want(*bases.fact(address));
    }
    for (number, call, callee) in calls {
        let passed = |input: &Input| {
            let is_copied = call.has_attribute(AttributeSlot::Parameter(input.argument), Attribute::ByVal);
            if is_copied { Pointer::ANY } else { *bases.fact(call.argument(input.argument).value()) }
        };
        // Nothing here depends on the last fact, that of pointers in global memory.
        let actual = summaries[callee].inputs.iter().map(passed).chain([Pointer::ANY]).collect();
        summaries[member].calls.push(CallSite { number, callee, actual });
    }
}

/// Returns the loads that it has marked.
fn mark_in<'ir>(function: Function<'ir>, parameters: &[Pointer], editor: &mut Editor<'ir>) -> Vec<Load<'ir>> {
    let mut loads: Vec<_> = candidates(function).collect();
    let bases = bases_of(loads.iter().map(|load| load.address()), parameters);
    loads.retain(|load| bases.fact(load.address()).single_space() == Some(UNCHANGING));
    let mut marked = Vec::new();
    for load in loads {
        if READ_ONLY.allows() {
            editor.mark_invariant(load);
            marked.push(load);
        }
    }
    if !marked.is_empty() {
        editor.remark_passed(c"ReadOnly", *function, || {
            format!("loads that read only a kernel's read-only buffers: {}", marked.len())
        });
    }
    marked
}
