//! Moves the cast of a parameter from a function to its callers, where they already have the narrow pointer.

use super::boundary::Given;
use super::counters::SIGNATURE;
use super::rewrite::NULL_ATTRIBUTES;
use crate::analysis::calls::{calls_of, has_fixed_signature, remove_everywhere};
use crate::ir::{Argument, Attribute, AttributeSlot, Editor, Function, Opcode, Value};

/// Returns the function that takes this one's place. An input has a space only if all the callers are known.
pub fn narrow_parameters<'ir>(
    function: Function<'ir>,
    inputs: &[Given],
    editor: &mut Editor<'ir>,
) -> Option<Function<'ir>> {
    let parameters: Vec<_> = function.arguments().collect();
    let mut spaces = vec![None; parameters.len()];
    for Given { input, fact } in inputs {
        let parameter = parameters[input.argument];
        spaces[input.argument] = fact.single_space().filter(|&space| is_only_cast_to(parameter, space));
    }
    if spaces.iter().all(Option::is_none) || has_fixed_signature(function) || !SIGNATURE.allows() {
        return None;
    }

    let moved = editor.set_parameter_spaces(function, &spaces);
    let calls = calls_of(moved);
    for (old, new) in parameters.into_iter().zip(moved.arguments()) {
        let Some(space) = spaces[old.position()] else { continue };
        for cast in old.users().filter_map(Value::as_inst) {
            editor.replace(cast, *new);
        }
        remove_flat_attributes(old, moved, editor);
        for &call in &calls {
            let argument = call.argument(old.position());
            let cast = editor.insert_space_cast(argument.value(), space, *call);
            editor.set_pointer_operand(argument, *cast);
        }
    }
    for call in calls {
        editor.set_callee(call, moved);
    }
    Some(moved)
}

fn is_only_cast_to(parameter: Argument<'_>, space: u32) -> bool {
    let is_cast =
        |user: Value<'_>| user.operator() == Some(Opcode::AddrSpaceCast) && user.ty().address_space() == Some(space);
    parameter.is_used() && parameter.users().all(is_cast)
}

/// Removes what held only of the flat parameter, from the function that now has the narrow one and from its calls.
fn remove_flat_attributes<'ir>(flat: Argument<'ir>, function: Function<'ir>, editor: &mut Editor<'ir>) {
    // A narrow null need not be aligned.
    let is_never_null = flat.has_attribute(Attribute::NonNull) || flat.has_attribute(Attribute::Dereferenceable);
    let alignment = (!is_never_null).then_some(Attribute::Alignment);
    let slot = AttributeSlot::Parameter(flat.position());
    let attributes: Vec<_> = NULL_ATTRIBUTES.into_iter().chain([Attribute::Returned]).chain(alignment).collect();
    remove_everywhere(function, slot, &attributes, editor);
}
