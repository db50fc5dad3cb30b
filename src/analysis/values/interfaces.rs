//! The merges that lie between functions: arguments, results and variables.

use rustc_hash::FxHashMap;

use super::build::{constant_part, parts};
use super::{ANYTHING, Id, Kind, Values};
use crate::ir::{Argument, Attribute, AttributeSlot, Function, Global, Opcode, Type, Value};

pub const NEW_MERGE: Kind = Kind::Merge { changes: 0, last_sweep: u32::MAX };

pub struct Interface {
    /// The first merge of each argument, if every caller is known.
    pub arguments: Option<Vec<Option<Id>>>,
    /// The first merge of the result, if calls certainly run this body.
    pub result: Option<Id>,
}

#[derive(Default)]
pub struct Links<'ir> {
    pub interfaces: FxHashMap<Function<'ir>, u32>,
    pub variables: FxHashMap<Value<'ir>, Id>,
}

fn add_merges<'ir>(values: &mut Values<'ir>, value: Value<'ir>, ty: Type<'ir>) -> Option<Id> {
    let merges = parts(ty).map(|field| values.add(value, NEW_MERGE, field, 0, &[]));
    merges.min()
}

fn is_passed_as_is(argument: Argument<'_>) -> bool {
    use Attribute::*;
    argument.ty().address_space().is_none()
        || ![ByRef, ByVal, InAlloca, Preallocated, SwiftError].into_iter().any(|way| argument.has_attribute(way))
}

pub fn add<'ir>(values: &mut Values<'ir>, functions: &[Function<'ir>]) -> Links<'ir> {
    let mut links = Links { interfaces: functions.iter().copied().zip(0..).collect(), ..Links::default() };
    let is_seen = |user: Value<'ir>| user.as_inst().filter(|inst| links.interfaces.contains_key(&inst.function()));
    for &function in functions {
        // The host may launch even an internal kernel, and a prologue may change the arguments.
        let is_closed = function.is_local()
            && !function.is_entry_point()
            && !function.has_prefix_or_prologue()
            && function.uses().iter().all(|site| {
                let call = is_seen(site.user).and_then(|inst| inst.as_call());
                // A call that may be hoisted must stay safe for arguments that it never has now.
                call.filter(|call| !call.has_attribute(AttributeSlot::Function, Attribute::Speculatable))
                    .is_some_and(|call| site.index == call.callee_index() && call.callee() == Some(function))
            });
        let argument = |argument: Argument<'ir>| {
            is_passed_as_is(argument).then(|| add_merges(values, *argument, argument.ty()))?
        };
        let arguments = is_closed.then(|| function.arguments().map(argument).collect());
        // What a coroutine returns is settled only when it is split, and a prologue may return by itself.
        let is_final = function.has_exact_definition()
            && !function.is_interposable()
            && !function.is(Attribute::PresplitCoroutine)
            && !function.has_prefix_or_prologue();
        let result = is_final.then(|| add_merges(values, *function, function.result_type())).flatten();
        values.interfaces.push(Interface { arguments, result });
    }

    let tracked = |global: Global<'ir>| {
        let initial = global.is_local().then(|| global.initial_value()).flatten()?;
        let is_plain = |site: &crate::ir::Use<'ir>| {
            is_seen(site.user).filter(|inst| !inst.is_volatile()).is_some_and(|inst| match inst.opcode() {
                Opcode::Load => inst.ty() == initial.ty(),
                Opcode::Store => site.index == 1 && inst.operand(0).ty() == initial.ty(),
                _ => false,
            })
        };
        (!initial.ty().is_aggregate() && initial.ty().is_data() && global.uses().iter().all(is_plain))
            .then_some((global, initial))
    };
    for (global, initial) in values.module.globals().filter_map(tracked).collect::<Vec<_>>() {
        let merge = values.add(*global, NEW_MERGE, None, 0, &[]);
        let start = if initial.is_thread_dependent() { ANYTHING } else { constant_part(values, initial, None) };
        let feed = values.add(*global, Kind::Branch, None, 0, &[start]);
        values.attach_feed(feed, merge, false);
        values.variables.push((global, merge));
        links.variables.insert(*global, merge);
    }
    values.regions[0].nodes = 0..values.nodes.len() as Id;
    links
}
