//! The buffers that nothing in a launch writes.
//!
//! What is read through a `noalias` argument is not written through any other pointer while its function runs. For a
//! kernel that is the whole launch. So it is enough that nothing is written through the argument itself.

use rustc_hash::FxHashSet;

use crate::ir::{Argument, Attribute, Call, Function, Inst, IntrinsicView, Module, Opcode, Use, Value, View};
use crate::passes::infer_as::summary::SPECIAL_PASSING;
use crate::passes::infer_as::web::{Flag, Web};

const MAY_BE_WRITTEN: Flag = Flag(true);

pub fn read_only_buffers(module: Module<'_>) -> FxHashSet<Argument<'_>> {
    let kernels = module.functions().filter(|function| function.is_launched());
    let is_sole_way =
        |&argument: &Argument<'_>| is_plain_pointer(argument) && argument.has_attribute(Attribute::NoAlias);
    let buffers: Vec<_> = kernels.flat_map(Function::arguments).filter(is_sole_way).collect();

    // LLVM does not find `readonly` where clang has passed a HIP kernel's argument through an integer.
    let is_stated = |buffer: &Argument<'_>| buffer.has_attribute(Attribute::ReadOnly);
    let uses =
        Web::solve(buffers.iter().filter(|buffer| !is_stated(buffer)).map(|buffer| **buffer), |pointer, derived| {
            let is_harmless = pointer.uses().into_iter().all(|operand| only_reads(operand, derived));
            if is_harmless { Flag(false) } else { MAY_BE_WRITTEN }
        });
    buffers.into_iter().filter(|buffer| is_stated(buffer) || *uses.fact(**buffer) != MAY_BE_WRITTEN).collect()
}

/// Whether it is the very pointer that its caller passes.
pub fn is_plain_pointer(parameter: Argument<'_>) -> bool {
    parameter.ty().is_pointer() && !SPECIAL_PASSING.iter().any(|&way| parameter.has_attribute(way))
}

/// Whether its result is based on its pointer operands, and on nothing else.
pub fn keeps_object(inst: Inst<'_>) -> bool {
    use Opcode::*;
    matches!(inst.opcode(), GetElementPtr | AddrSpaceCast | PHI | Select) || inst.as_pointer_mask().is_some()
}

/// Whether a use neither writes through the pointer nor lets it out of sight. What it makes of it goes into `derived`.
fn only_reads<'ir>(operand: Use<'ir>, derived: &mut Vec<Value<'ir>>) -> bool {
    let user = operand.inst();
    if keeps_object(user) {
        derived.push(*user);
        return true;
    }
    match user.view() {
        View::Load(_) | View::Compare(_) => true,
        View::Call(call) => match call.intrinsic_view() {
            IntrinsicView::Transfer(transfer) => operand == transfer.source_use(),
            IntrinsicView::Assumption(_) => true,
            _ => {
                let parameter = parameter_for(operand, call);
                derived.extend(parameter.map(|parameter| *parameter));
                parameter.is_some()
            }
        },
        _ => false,
    }
}

/// The parameter that takes an argument, if its uses show all that the call does with it.
fn parameter_for<'ir>(argument: Use<'ir>, call: Call<'ir>) -> Option<Argument<'ir>> {
    let is_seen = |callee: &Function<'ir>| {
        callee.is_optimizable()
            && callee.has_exact_definition()
            && !callee.is_interposable()
            && !callee.has_prefix_or_prologue()
    };
    let (parameter, _) =
        call.callee().filter(is_seen)?.arguments().zip(call.arguments()).find(|&(_, passed)| passed == argument)?;
    Some(parameter)
}
