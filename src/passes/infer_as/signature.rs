//! Moves the cast of a parameter from a function to its callers, where they already have the narrow pointer.

use super::flow::Input;
use super::rewrite::NULL_ATTRIBUTES;
use crate::domain::space::Pointer;
use crate::ir::{Argument, Attribute, AttributeSlot, Call, Editor, Function, Opcode};

fn is_only_cast_to(parameter: Argument<'_>, space: u32) -> bool {
    let is_cast = |user: crate::ir::Value<'_>| {
        user.operator() == Some(Opcode::AddrSpaceCast) && user.ty().address_space() == Some(space)
    };
    parameter.is_used() && parameter.uses().iter().all(|site| is_cast(site.user))
}

/// Returns the function that takes this one's place. An input has a space only if all the callers are known.
pub fn narrow_parameters<'ir>(
    function: Function<'ir>,
    inputs: &[(Input, Pointer)],
    editor: &mut Editor<'ir>,
) -> Option<Function<'ir>> {
    let parameters: Vec<_> = function.arguments().collect();
    let mut narrowed = vec![None; parameters.len()];
    for (input, fact) in inputs {
        let parameter = parameters[input.argument];
        narrowed[input.argument] = fact.single_space().filter(|&space| is_only_cast_to(parameter, space));
    }
    let forwards_signature = || function.instructions().filter_map(|inst| inst.as_call()).any(Call::is_must_tail);
    if narrowed.iter().all(Option::is_none)
        || function.is_variadic()
        || forwards_signature()
        || !super::SIGNATURE.allows()
    {
        return None;
    }

    let moved = editor.set_parameter_spaces(function, &narrowed);
    let calls: Vec<_> = moved.uses().iter().map(|site| site.user.as_inst().and_then(|inst| inst.as_call())).collect();
    let calls: Vec<_> = calls.into_iter().map(|call| call.expect("all its uses are calls")).collect();
    for (old, new) in parameters.into_iter().zip(moved.arguments()) {
        let (position, slot) = (old.position(), AttributeSlot::Parameter(old.position()));
        let Some(space) = narrowed[position] else { continue };
        for cast in old.uses().iter().filter_map(|site| site.user.as_inst()) {
            editor.replace(cast, *new);
        }
        // A narrow null need not be aligned.
        let is_never_null = old.has_attribute(Attribute::NonNull) || old.has_attribute(Attribute::Dereferenceable);
        let alignment = (!is_never_null).then_some(Attribute::Alignment);
        for attribute in NULL_ATTRIBUTES.into_iter().chain([Attribute::Returned]).chain(alignment) {
            editor.remove_attribute(moved, slot, attribute);
            calls.iter().for_each(|&call| editor.remove_call_attribute(call, slot, attribute));
        }
        for &call in &calls {
            let cast = editor.insert_space_cast(call.operand(position), space, *call);
            editor.old_set_pointer_operand(*call, position, *cast);
        }
    }
    calls.into_iter().for_each(|call| editor.set_callee(call, moved));
    Some(moved)
}
