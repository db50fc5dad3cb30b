//! Adds the merges that lie between functions: arguments, results and variables.

use cranelift_entity::{EntityRef, EntitySet};
use rustc_hash::FxHashMap;

use crate::analysis::graph::Graph;
use crate::analysis::values::body::{Interface, Variable};
use crate::analysis::values::fact::Fact;
use crate::analysis::values::graph::Values;
use crate::analysis::values::ids::{BodyId, NodeId, RegionId};
use crate::analysis::values::node::{Course, Kind, Node, Part};
use crate::ir::{Argument, Attribute, AttributeSlot, Call, Function, Global, Inst, Type, Use, Value, View};

/// How an instruction finds the merges of what it names. It is empty where one function is analysed alone.
#[derive(Default)]
pub struct Links<'ir> {
    bodies: FxHashMap<Function<'ir>, BodyId>,
    /// The functions that something outside may run, and all that those call.
    reached: EntitySet<BodyId>,
    variables: FxHashMap<Global<'ir>, NodeId>,
}

impl<'ir> Links<'ir> {
    pub fn callee(&self, call: Call<'ir>) -> Option<BodyId> {
        // Finding the callee takes calls into LLVM.
        if self.bodies.is_empty() {
            return None;
        }
        self.bodies.get(&call.callee()?).copied()
    }

    /// The merge of the variable at that address, if it is followed.
    pub fn variable(&self, address: Value<'ir>) -> Option<NodeId> {
        self.variables.get(&address.as_global()?).copied()
    }

    /// The user, if it is an instruction that will be in the graph.
    fn analysed_user(&self, site: Use<'ir>) -> Option<Inst<'ir>> {
        site.user.as_inst().filter(|inst| self.bodies.contains_key(&inst.function()))
    }

    pub fn is_reached(&self, function: Function<'ir>) -> bool {
        self.reached.contains(self.bodies[&function])
    }

    /// The functions that name it as their callee, if that is all that can run it. One may be listed twice.
    fn callers(&self, function: Function<'ir>) -> Option<Vec<BodyId>> {
        // The host may launch even an internal kernel, and a prologue may change the arguments. What is internal
        // is interposable only by `noipa`.
        let is_private = function.is_local()
            && !function.is_interposable()
            && !function.is_entry_point()
            && !function.has_prefix_or_prologue();
        if !is_private {
            return None;
        }
        let (mut callers, mut latest) = (Vec::new(), None);
        for site in function.uses() {
            let caller = site.user.as_inst()?.as_call().filter(|call| site == call.callee_use())?.function();
            if latest.replace(caller) != Some(caller) {
                callers.push(*self.bodies.get(&caller)?);
            }
        }
        Some(callers)
    }

    /// Returns the functions that only calls by name can run.
    fn find_reached(&mut self, functions: &[Function<'ir>]) -> EntitySet<BodyId> {
        let (mut calls, mut roots, mut called_by_name) = (Vec::new(), Vec::new(), EntitySet::new());
        for (index, &function) in functions.iter().enumerate() {
            let body = BodyId::new(index);
            if let Some(callers) = self.callers(function) {
                called_by_name.insert(body);
                calls.extend(callers.into_iter().map(|caller| (caller, body)));
            } else {
                roots.push(body);
            }
        }
        let (graph, mut order) = (Graph::new(functions.len(), &calls), Vec::new());
        for root in roots {
            graph.post_order_from(root, &mut self.reached, &mut order);
        }
        called_by_name
    }

    /// For a function that only calls by name can run.
    fn are_all_calls_followed(&self, function: Function<'ir>) -> bool {
        let calls = function.users().filter_map(|user| user.as_inst()?.as_call());
        calls.filter(|call| self.is_reached(call.function())).all(|call| {
            // A call that may be hoisted must stay safe for arguments that it never has now.
            !call.has_attribute(AttributeSlot::Function, Attribute::Speculatable) && call.callee() == Some(function)
        })
    }

    /// The initial value of a variable that only plain loads and stores of its own type reach.
    fn followed_initial_value(&self, global: Global<'ir>) -> Option<Value<'ir>> {
        if !global.is_local() {
            return None;
        }
        let initial = global.initial_value()?;
        let ty = initial.ty();
        let is_plain_access = |site: Use<'ir>| {
            let user = self.analysed_user(site).filter(|inst| !inst.is_volatile());
            match user.map(Inst::view) {
                Some(View::Load(load)) => load.ty() == ty,
                Some(View::Store(store)) => site == store.address_use() && store.stored().ty() == ty,
                _ => false,
            }
        };
        (!ty.is_aggregate() && ty.is_data() && global.uses().into_iter().all(is_plain_access)).then_some(initial)
    }
}

/// The functions' bodies must then be added in the same order.
pub fn add<'ir>(values: &mut Values<'ir>, functions: &[Function<'ir>]) -> Links<'ir> {
    let bodies = functions.iter().enumerate().map(|(index, &function)| (function, BodyId::new(index))).collect();
    let mut links = Links { bodies, ..Links::default() };
    let called_by_name = links.find_reached(functions);
    for &function in functions {
        let interface = if links.is_reached(function) {
            let knows_callers =
                called_by_name.contains(links.bodies[&function]) && links.are_all_calls_followed(function);
            Interface {
                function,
                arguments: knows_callers.then(|| add_arguments(values, function)),
                result: are_returns_final(function)
                    .then(|| add_merges(values, *function, function.result_type()))
                    .flatten(),
            }
        } else {
            Interface { function, arguments: Some(vec![None; function.arguments().len()]), result: None }
        };
        values.interfaces.push(interface);
    }
    for global in values.module().globals() {
        if let Some(initial) = links.followed_initial_value(global) {
            links.variables.insert(global, add_variable(values, global, initial));
        }
    }
    values.regions[RegionId::MODULE].nodes.end = values.next_node();
    links
}

fn add_arguments<'ir>(values: &mut Values<'ir>, function: Function<'ir>) -> Vec<Option<NodeId>> {
    let mut merges = vec![None; function.arguments().len()];
    for argument in function.arguments().filter(|&argument| is_passed_as_is(argument)) {
        merges[argument.position()] = add_merges(values, *argument, argument.ty());
    }
    merges
}

/// Whether the callee gets the very value that the caller names, and may have another put in its place.
fn is_passed_as_is(argument: Argument<'_>) -> bool {
    use Attribute::*;
    argument.ty().address_space().is_none()
        || ![ByRef, ByVal, InAlloca, Preallocated, SwiftError].into_iter().any(|way| argument.has_attribute(way))
}

/// Whether a call gives what one of this body's `ret`s does.
fn are_returns_final(function: Function<'_>) -> bool {
    // What a coroutine returns is settled only when it is split, and a prologue may return by itself.
    function.has_exact_definition()
        && !function.is_interposable()
        && !function.is(Attribute::PresplitCoroutine)
        && !function.has_prefix_or_prologue()
}

/// Returns its merge.
fn add_variable<'ir>(values: &mut Values<'ir>, global: Global<'ir>, initial: Value<'ir>) -> NodeId {
    let merge = add_merges(values, *global, initial.ty()).expect("a followed variable holds data");
    // Each thread would read such a constant in its own way.
    let start = if initial.is_thread_dependent() { Fact::Anything } else { Fact::of_constant(initial) };
    let start = values.facts.fix(&start);
    values.add_feed(start, merge, Course::Forward, *global, RegionId::MODULE);
    values.variables.push(Variable { global, merge });
    merge
}

/// Adds a merge for each part of the type, and returns the first.
fn add_merges<'ir>(values: &mut Values<'ir>, value: Value<'ir>, ty: Type<'ir>) -> Option<NodeId> {
    let mut first = None;
    for part in Part::all(ty) {
        let merge = values.add(Node { value, part, kind: Kind::empty_merge(), region: RegionId::MODULE });
        first.get_or_insert(merge);
    }
    first
}
