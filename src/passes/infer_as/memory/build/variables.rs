//! Reads the module's variables: each is an object, and its initializer is a list of stores.

use super::builder::{Builder, is_pointer};
use crate::domain::offsets::Offsets;
use crate::ir::{Global, Opcode, Value, ValueKind};
use crate::passes::infer_as::memory::fact::{Fact, Origin, Place};
use crate::passes::infer_as::memory::model::{Access, Action};

/// Past this many parts, the rest of an initializer counts as data of no known kind. That loses no pointer, since a variable
/// that is named in any initializer has escaped.
const MOST_INITIAL_PARTS: usize = 4096;

pub fn add_all(builder: &mut Builder<'_, '_>) {
    let module = builder.rules.module;
    // An initializer may point into any variable, so all must have their places first.
    for variable in module.globals() {
        add(builder, variable);
    }
    for variable in module.globals() {
        if let Some(initial) = own_initializer(variable) {
            initialize(builder, *variable, initial);
        }
    }
}

/// `None` if the host or another module may write the variable.
fn own_initializer(variable: Global<'_>) -> Option<Value<'_>> {
    if variable.is_local() { variable.initial_value() } else { None }
}

/// Notes where the variable and its constant offsets point. It escapes if anything else that is not seen uses them.
fn add<'ir>(builder: &mut Builder<'_, 'ir>, variable: Global<'ir>) {
    let is_open = own_initializer(variable).is_none();
    let start = builder.add_object(*variable, is_open.then_some(*variable));
    let mut pending = vec![(*variable, start)];
    while let Some((constant, place)) = pending.pop() {
        builder.places.insert(constant, place);
        for user in constant.users() {
            if user.as_inst().is_some_and(|inst| builder.graph.contains(inst.function())) {
                // It is read with its function.
                continue;
            }
            let is_constant_pointer = user.is_constant() && is_pointer(user);
            if is_constant_pointer && user.operator() == Some(Opcode::AddrSpaceCast) {
                pending.push((user, place));
            } else if is_constant_pointer && let Some(gep) = user.as_gep() {
                pending.push((user, place.shifted(builder.shifts.of(gep))));
            } else {
                builder.model.objects.class(start.object).escape = Some(*variable);
            }
        }
    }
}

fn initialize<'ir>(builder: &mut Builder<'_, 'ir>, variable: Value<'ir>, initial: Value<'ir>) {
    let module = builder.rules.module;
    let object = builder.places[&variable].object;
    let mut part_count = 0;
    let mut pending = vec![(initial, 0)];
    while let Some((part, offset)) = pending.pop() {
        if part.is_undef_or_poison() {
            continue;
        }
        part_count += part.operand_count();
        let is_composite = matches!(part.kind(), ValueKind::ConstantStruct | ValueKind::ConstantArray);
        if is_composite && part_count <= MOST_INITIAL_PARTS {
            for (field, index) in part.operands().zip(0..) {
                pending.push((field, offset + module.offset_of(part.ty(), index)));
            }
            continue;
        }
        let action = if builder.is_flat_pointer(part) {
            Action::StorePointer(builder.add_constant(part, variable, Origin::Overwritten(variable)))
        } else {
            builder.write_of(part)
        };
        let place = Place { object, offsets: Offsets::exactly(offset) };
        let address = builder.model.add_node(Fact { place: Some(place), ..Fact::NOTHING });
        let length = module.store_size(part.ty()).into();
        builder.model.accesses.push(Access { at: variable, address, length, action });
    }
}
