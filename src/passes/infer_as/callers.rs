//! All the calls of each function whose callers are known.

use rustc_hash::FxHashMap;

use super::mode::Mode;
use super::rules::{Rules, stands_alone};
use super::summary::SPECIAL_PASSING;
use crate::analysis::calls::{CallGraph, has_fixed_signature};
use crate::ir::{Arch, Argument, Attribute, AttributeSlot, Call, Editor, Function, Module, Use};

/// The functions among which facts may cross calls, if the module is for AMDGPU or NVPTX.
pub fn gpu_functions<'ir>(module: Module<'ir>, mode: Mode, editor: &Editor<'ir>) -> Vec<Function<'ir>> {
    let is_for_gpu = |rules: Rules<'_>| matches!(rules.arch, Arch::Amdgpu | Arch::Nvptx);
    let takes_part = |&function: &Function<'ir>| {
        function.is_optimizable()
            && !stands_alone(function)
            && Rules::new(function, editor, mode).is_some_and(is_for_gpu)
    };
    module.functions().filter(takes_part).collect()
}

pub struct Callers<'ir> {
    calls: FxHashMap<Function<'ir>, Vec<Call<'ir>>>,
}

impl<'ir> Callers<'ir> {
    /// A function whose signature cannot change is left out.
    pub fn new(functions: &[Function<'ir>]) -> Self {
        let graph = CallGraph::new(functions);
        let mut calls = FxHashMap::default();
        for member in graph.members.values() {
            if !member.has_unknown_callers && !has_fixed_signature(member.function) {
                calls.insert(member.function, Vec::new());
            }
        }
        // The order of a use list depends on how the module was made.
        for call in functions.iter().flat_map(|function| function.instructions()).filter_map(|inst| inst.as_call()) {
            if let Some(known) = call.callee().and_then(|callee| calls.get_mut(&callee)) {
                known.push(call);
            }
        }
        Self { calls }
    }

    /// In the order of the module.
    pub fn calls_of(&self, function: Function<'ir>) -> Option<&[Call<'ir>]> {
        self.calls.get(&function).map(Vec::as_slice)
    }

    /// The arguments of which the parameter is always one. Whoever acts on that must call [`rely_on_callers`].
    pub fn passed_for(&self, parameter: Argument<'ir>) -> Option<impl Iterator<Item = Use<'ir>>> {
        let calls = self.calls_of(parameter.function())?;
        let is_copied =
            |call: &Call<'ir>| call.has_attribute(AttributeSlot::Parameter(parameter.position()), Attribute::ByVal);
        let is_special = SPECIAL_PASSING.iter().any(|&way| parameter.has_attribute(way)) || calls.iter().any(is_copied);
        (!is_special).then(|| calls.iter().map(move |call| call.argument(parameter.position())))
    }
}

/// Other modules' calls of an inline function must not reach a body that relies on this module's.
pub fn rely_on_callers<'ir>(function: Function<'ir>, editor: &mut Editor<'ir>) {
    if !function.is_local() {
        editor.make_internal(function);
    }
}
