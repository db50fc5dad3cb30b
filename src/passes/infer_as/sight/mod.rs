//! How much of what a call does can be seen, and which functions run only among code that can.

pub mod assembly;
pub mod library;

use cranelift_entity::SecondaryMap;

use crate::analysis::calls::{CallGraph, MemberId};
use crate::ir::{Attribute, Call, Function, Intrinsic, Opcode, Value};

/// An operation is read again whenever one of its operands changes, so a longer one is not read at all.
const MOST_OPERANDS: usize = 512;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Callee {
    /// Its body is here, and is the one that runs.
    Followed(MemberId),
    /// It only shows its arguments, and what they point to, to the host.
    Report,
    /// An intrinsic, a routine of the device's library or some assembly. It has no address but those that it is given,
    /// reads through them, or evidently makes.
    Operation,
    /// It may do anything.
    Unseen,
}

impl Callee {
    pub fn of<'ir>(call: Call<'ir>, graph: &CallGraph<'ir>) -> Self {
        let operation_if = |is_operation: bool| {
            if is_operation && call.argument_count() <= MOST_OPERANDS { Self::Operation } else { Self::Unseen }
        };
        if call.opcode() != Opcode::Call {
            return Self::Unseen;
        }
        if call.intrinsic() != Intrinsic::None {
            return operation_if(library::is_plain_intrinsic(call));
        }
        if let Some(text) = call.assembly() {
            let module = call.module();
            // What looks like an instruction may be a macro that the module's own assembly defines.
            let is_as_it_looks = text.is_empty() || !module.has_assembly();
            return operation_if(is_as_it_looks && assembly::is_plain(&text, module.arch()));
        }
        if let Some(member) = graph.callee(call) {
            let callee = &graph.members[member];
            let is_followed = callee.body_is_final() && passes_plainly(call, callee.function);
            return if is_followed { Self::Followed(member) } else { Self::Unseen };
        }
        match call.callee().filter(|callee| !callee.has_body()) {
            Some(callee) if library::is_report(callee) => Self::Report,
            Some(callee) => operation_if(library::is_routine(callee)),
            None => Self::Unseen,
        }
    }
}

/// Whether the callee gets what the call passes as its parameters, and no more.
fn passes_plainly<'ir>(call: Call<'ir>, callee: Function<'ir>) -> bool {
    call.bundle_count() == 0
        && !callee.is_variadic()
        && callee.arguments().zip(call.arguments()).all(|(parameter, argument)| {
            let is_copied = || call.has_attribute(argument.attribute_slot(), Attribute::ByVal);
            !parameter.ty().is_pointer() || parameter.has_attribute(Attribute::ByVal) || !is_copied()
        })
}

/// For each function, something that goes against it, if anything does.
pub type Blame<'ir> = SecondaryMap<MemberId, Option<Value<'ir>>>;

/// The first call in each function that may do anything.
pub fn unseen_calls<'ir>(graph: &CallGraph<'ir>) -> Blame<'ir> {
    let mut found = Blame::new();
    for (id, member) in &graph.members {
        let mut calls = member.function.instructions().filter_map(|inst| inst.as_call());
        found[id] = calls.find(|&call| Callee::of(call, graph) == Callee::Unseen).map(|call| **call);
    }
    found
}

/// What goes against one function goes against every launch that reaches it, and so against all that those reach. A
/// function that unknown code may call is blamed for that, since its launch may be any.
pub fn blame_launches<'ir>(graph: &CallGraph<'ir>, mut blame: Blame<'ir>) -> Blame<'ir> {
    graph.spread_to_callers(&mut blame);
    for (id, member) in &graph.members {
        if member.has_unknown_callers && !member.function.is_launched() {
            blame[id] = Some(*member.function);
        }
    }
    graph.spread_to_callees(&mut blame);
    blame
}
