//! What is proved between functions: attributes of arguments and results, and variables that never change.

use super::{ATTRIBUTE, VARIABLE};
use crate::analysis::values::back_ends::{may_be_moved_to_null, may_state_alignment, null_is_zero};
use crate::analysis::values::{Fact, Id, Values};
use crate::ir::{AttributeSlot, Deferred, Editor, Function, Opcode};

fn state<'ir>(values: &Values<'ir>, merge: Id, function: Function<'ir>, slot: AttributeSlot, editor: &mut Editor<'ir>) {
    match values.fact(merge) {
        _ if values.nodes[merge as usize].field.is_some() => {}
        Fact::Int(int) if int.as_constant().is_none() && ATTRIBUTE.allows() => editor.state_range(function, slot, &int),
        Fact::Address(mut address) if may_state_alignment(values.type_of(merge), values.arch) && ATTRIBUTE.allows() => {
            let argument = values.nodes[merge as usize].value.as_argument();
            address.is_non_null = address.is_non_null
                && null_is_zero(values.type_of(merge), values.arch)
                && !argument.is_some_and(|argument| may_be_moved_to_null(argument, values.arch));
            editor.state_address(function, slot, address);
        }
        _ => {}
    }
}

pub fn state_attributes<'ir>(values: &Values<'ir>, editor: &mut Editor<'ir>) {
    for (body, interface) in values.bodies.iter().zip(&values.interfaces) {
        interface
            .result
            .into_iter()
            .for_each(|merge| state(values, merge, body.function, AttributeSlot::Result, editor));
        let mut names_an_argument = false;
        for (argument, merge) in body.function.arguments().zip(interface.arguments.iter().flatten()) {
            let Some(merge) = *merge else { continue };
            state(values, merge, body.function, AttributeSlot::Parameter(argument.position()), editor);
            names_an_argument |=
                argument.ty().address_space().is_some() && argument.is_used() && values.fact(merge).is_constant();
        }
        if names_an_argument {
            editor.extend_argument_effects(body.function);
        }
    }
}

/// Their loads have become constants, so their stores can go, but for those that order other accesses.
pub fn remove_constant_variables<'ir>(values: &Values<'ir>, editor: &mut Editor<'ir>) {
    for &(variable, merge) in &values.variables {
        let users: Vec<_> = variable.uses().iter().filter_map(|site| site.user.as_inst()).collect();
        let Some(constant) = values.fact(merge).replacement(values.type_of(merge)) else { continue };
        if !users.iter().any(|user| user.is_atomic()) && VARIABLE.allows() {
            // A debug counter may have kept some of the loads.
            for load in users.iter().filter(|user| user.opcode() == Opcode::Load && user.ty() == constant.ty()) {
                editor.replace_with_constant(**load, constant);
            }
            users.into_iter().filter(|user| user.opcode() == Opcode::Store).for_each(|store| editor.erase(store));
            editor.defer(Deferred::FreeConstantGlobal(variable));
        }
    }
}
