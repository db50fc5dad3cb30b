//! Which functions take part, and which of their pointers may lead to the stack.

use rustc_hash::FxHashSet;

use super::roles::{Role, role_of};
use crate::analysis::calls::{CallGraph, has_fixed_signature};
use crate::ir::{Argument, Attribute, AttributeSlot, Function, Inst, Intrinsic, Module, Opcode, Return, Value};

/// Each return gives every written value.
const MOST_RETURNS: usize = 16;

pub fn call_graph(module: Module<'_>) -> CallGraph<'_> {
    let functions: Vec<_> = module.functions().filter(|&function| takes_part(function)).collect();
    CallGraph::new(&functions)
}

fn takes_part(function: Function<'_>) -> bool {
    let is_special = |parameter: Argument<'_>| {
        [Attribute::InAlloca, Attribute::Preallocated, Attribute::SwiftError]
            .iter()
            .any(|&way| parameter.has_attribute(way))
    };
    // After a `longjmp`, memory has what a callee last wrote, and a register does not.
    let returns_twice = |inst: Inst<'_>| {
        inst.as_call().is_some_and(|call| call.has_attribute(AttributeSlot::Function, Attribute::ReturnsTwice))
    };
    function.is_optimizable()
        && !function.is(Attribute::PresplitCoroutine)
        && !function.arguments().any(is_special)
        && !function.instructions().any(returns_twice)
}

/// Whether the function, or a copy, may take and give other values than it does.
pub fn may_be_reshaped(function: Function<'_>) -> bool {
    let result = function.result_type();
    function.has_plain_convention()
        && !has_fixed_signature(function)
        // It names parameters by their positions.
        && !function.is(Attribute::AllocSize)
        && (result.is_void() || function.module().store_size(result).is_some())
        && function.instructions().all(|inst| inst.intrinsic() != Intrinsic::Deoptimize)
        && returns_of(function).count() <= MOST_RETURNS
}

pub fn returns_of(function: Function<'_>) -> impl Iterator<Item = Return<'_>> {
    function.blocks().filter_map(|block| block.terminator().as_return())
}

/// The parameters that may be given a pointer into a stack object. The others are not worth a survey.
pub struct Reached<'ir>(FxHashSet<Argument<'ir>>);

impl<'ir> Reached<'ir> {
    pub fn new(graph: &CallGraph<'ir>) -> Self {
        let mut reached = Self(FxHashSet::default());
        for member in graph.members.values().rev() {
            let module = member.function.module();
            let mut pending = reached.roots(member.function, member.function);
            let mut seen = FxHashSet::default();
            while let Some(pointer) = pending.pop() {
                for operand in pointer.uses() {
                    match role_of(operand, module) {
                        Role::Offsets(_) | Role::Renames | Role::Merges if seen.insert(operand.user) => {
                            pending.push(operand.user);
                        }
                        Role::Passes(_, parameter) => {
                            reached.0.insert(parameter);
                        }
                        _ => {}
                    }
                }
            }
        }
        reached
    }

    pub fn has_parameter_of(&self, function: Function<'ir>) -> bool {
        function.arguments().any(|parameter| self.0.contains(&parameter))
    }

    /// The pointers from which to survey `function`, which is `original` or a copy of it. Parameters come first.
    pub fn roots(&self, function: Function<'ir>, original: Function<'ir>) -> Vec<Value<'ir>> {
        let module = function.module();
        let mut roots = Vec::new();
        for (parameter, as_analysed) in function.arguments().zip(original.arguments()) {
            if self.0.contains(&as_analysed) || parameter.has_attribute(Attribute::ByVal) {
                roots.push(*parameter);
            }
        }
        for inst in function.entry().instructions() {
            if inst.opcode() == Opcode::Alloca && !inst.is_swift_error() && module.object_size(*inst).is_some() {
                roots.push(*inst);
            }
        }
        roots
    }
}
