//! The integers that are followed as pointers: those that a `ptrtoint` gives or an `inttoptr` takes, wherever they are
//! passed on unchanged, and those that are only loaded to be stored.
//!
//! The choice need not be complete. A handle that goes into any other integer leaks, and one that comes from any other
//! is unknown.

use rustc_hash::FxHashSet;

use crate::analysis::calls::CallGraph;
use crate::ir::{Call, Function, Inst, Opcode, Use, Value, View};

/// A function stands for its result. `width` is that of a flat pointer.
pub fn find<'ir>(graph: &CallGraph<'ir>, width: u32) -> FxHashSet<Value<'ir>> {
    let mut made = Vec::new();
    let mut taken = Vec::new();
    let mut copied = Vec::new();
    let is_wide = |value: Value<'ir>| value.ty().int_width() == Some(width);
    for inst in graph.members.values().flat_map(|member| member.function.instructions()) {
        match inst.view() {
            View::Cast(_) if inst.opcode() == Opcode::PtrToInt && is_wide(*inst) => made.push(*inst),
            View::Cast(cast) if inst.opcode() == Opcode::IntToPtr && is_wide(cast.source()) => {
                taken.push(cast.source())
            }
            View::Load(_) if is_wide(*inst) && inst.users().all(|user| user.as_store().is_some()) => copied.push(*inst),
            View::Phi(_) | View::Select(_) | View::Return(_) | View::Call(_) => {
                let is_made = |value: Value<'ir>| value.is_constant() && value.operator() == Some(Opcode::PtrToInt);
                for operand in inst.operand_uses().filter(|it| is_wide(it.value()) && is_made(it.value())) {
                    made.extend(taker(operand, graph));
                }
            }
            _ => {}
        }
    }
    let mut handles = closure(made, |value, found| add_takers(value, graph, found));
    handles.extend(closure(taken, |value, found| add_givers(value, graph, found)));
    handles.extend(copied);
    handles
}

fn closure<'ir>(
    mut pending: Vec<Value<'ir>>,
    step: impl Fn(Value<'ir>, &mut Vec<Value<'ir>>),
) -> FxHashSet<Value<'ir>> {
    let mut seen = FxHashSet::default();
    while let Some(value) = pending.pop() {
        let is_plain_constant = value.is_constant() && value.as_function().is_none();
        if !is_plain_constant && seen.insert(value) {
            step(value, &mut pending);
        }
    }
    seen
}

fn calls_of<'ir>(function: Function<'ir>, graph: &CallGraph<'ir>) -> impl Iterator<Item = Call<'ir>> {
    let calls = function.users().filter_map(|user| user.as_inst()?.as_call());
    calls.filter(move |call| call.callee() == Some(function) && graph.contains(call.function()))
}

fn member_called<'ir>(call: Call<'ir>, graph: &CallGraph<'ir>) -> Option<Function<'ir>> {
    graph.callee(call).map(|member| graph.members[member].function)
}

/// The values that this one is passed on as.
fn add_takers<'ir>(value: Value<'ir>, graph: &CallGraph<'ir>, found: &mut Vec<Value<'ir>>) {
    if let Some(function) = value.as_function() {
        return found.extend(calls_of(function, graph).map(|call| **call));
    }
    found.extend(value.uses().into_iter().filter_map(|operand| taker(operand, graph)));
}

fn taker<'ir>(operand: Use<'ir>, graph: &CallGraph<'ir>) -> Option<Value<'ir>> {
    let inst = operand.inst();
    match inst.view() {
        View::Phi(_) | View::Select(_) => Some(*inst),
        View::Return(_) => Some(*inst.function()),
        View::Call(call) => {
            let callee = member_called(call, graph).filter(|callee| operand.position() < callee.arguments().len())?;
            Some(*callee.argument(operand.position()))
        }
        _ => None,
    }
}

/// The values that are passed on as this one.
fn add_givers<'ir>(value: Value<'ir>, graph: &CallGraph<'ir>, found: &mut Vec<Value<'ir>>) {
    if let Some(function) = value.as_function() {
        let returned = function.blocks().filter_map(|block| block.terminator().as_return()?.value_use());
        found.extend(returned.map(|operand| operand.value()));
    } else if let Some(parameter) = value.as_argument() {
        let calls = calls_of(parameter.function(), graph);
        found.extend(calls.map(|call| call.argument(parameter.position()).value()));
    } else {
        match value.as_inst().map(|inst: Inst<'ir>| (inst, inst.view())) {
            Some((inst, View::Phi(_) | View::Select(_))) => found.extend(inst.base_uses().map(|base| base.value())),
            Some((_, View::Call(call))) => found.extend(member_called(call, graph).map(|callee| *callee)),
            _ => {}
        }
    }
}
