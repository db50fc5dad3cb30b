//! What is proved between functions: attributes of arguments and results, and variables that never change.

use super::counters::{ATTRIBUTE, VARIABLE};
use crate::analysis::values::back_ends::{may_be_moved_to_null, may_state_alignment, null_is_zero};
use crate::analysis::values::{Fact, Interface, NodeId, Part, Values};
use crate::ir::{AttributeSlot, Deferred, Editor, Function, Value};

pub fn state_attributes<'ir>(values: &Values<'ir>, editor: &mut Editor<'ir>) {
    for interface in values.interfaces() {
        if let Some(merge) = interface.result {
            state(values, merge, interface.function, AttributeSlot::Result, editor);
        }
        state_arguments(values, interface, editor);
    }
}

fn state_arguments<'ir>(values: &Values<'ir>, interface: &Interface<'ir>, editor: &mut Editor<'ir>) {
    let Some(merges) = &interface.arguments else { return };
    let function = interface.function;
    let mut replaces_a_pointer = false;
    for (argument, &merge) in function.arguments().zip(merges) {
        let Some(merge) = merge else { continue };
        state(values, merge, function, AttributeSlot::Parameter(argument.position()), editor);
        replaces_a_pointer |=
            argument.ty().address_space().is_some() && argument.is_used() && values.fact(merge).is_constant();
    }
    // What the function reaches through that pointer will no longer be `argmem`.
    if replaces_a_pointer {
        editor.extend_argument_effects(function);
    }
}

/// Writes a merge's fact as attributes. A constant needs none, since it is put in; a field can have none. A
/// vector gets none, since the code generator makes no use of it.
fn state<'ir>(
    values: &Values<'ir>,
    merge: NodeId,
    function: Function<'ir>,
    slot: AttributeSlot,
    editor: &mut Editor<'ir>,
) {
    let node = values.node(merge);
    if node.part != Part::Whole || node.ty().is_vector() {
        return;
    }
    let arch = values.arch();
    match values.fact(merge) {
        Fact::Int(int) if int.as_constant().is_none() && ATTRIBUTE.allows() => editor.state_range(function, slot, &int),
        Fact::Address(mut address) if may_state_alignment(node.ty(), arch) && ATTRIBUTE.allows() => {
            address.is_non_null = address.is_non_null
                && null_is_zero(node.ty(), arch)
                && !node.value.as_argument().is_some_and(|argument| may_be_moved_to_null(argument, arch));
            editor.state_address(function, slot, address);
        }
        _ => {}
    }
}

/// Their loads have become constants, so their stores can go, but for those that order other accesses.
pub fn remove_constant_variables<'ir>(values: &Values<'ir>, editor: &mut Editor<'ir>) {
    for variable in values.variables() {
        let Some(constant) = values.fact(variable.merge).replacement(variable.global.value_type()) else { continue };
        let users: Vec<_> = variable.global.users().filter_map(Value::as_inst).collect();
        if users.iter().any(|user| user.is_atomic()) || !VARIABLE.allows() {
            continue;
        }
        // A debug counter may have kept some of the loads.
        for load in users.iter().filter_map(|user| user.as_load()).filter(|load| load.ty() == constant.ty()) {
            editor.replace_with_constant(**load, constant);
        }
        for store in users.iter().filter_map(|user| user.as_store()) {
            editor.erase(*store);
        }
        editor.defer(Deferred::FreeConstantGlobal(variable.global));
    }
}
