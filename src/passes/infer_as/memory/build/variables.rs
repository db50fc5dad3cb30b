//! Reads the module's variables: each is an object, and its initializer is a list of stores.

use super::builder::Builder;
use super::enclosure::Enclosure;
use crate::domain::gpu::SHARED;
use crate::domain::offsets::{Extent, Offsets};
use crate::ir::{Global, Opcode, Value, ValueKind};
use crate::passes::infer_as::memory::fact::{Fact, Origin, Place};
use crate::passes::infer_as::memory::model::{Access, Action};

/// Past this many parts, the rest of an initializer counts as data of no known kind. That loses no pointer, since a variable
/// that is named in any initializer has escaped.
const MOST_INITIAL_PARTS: usize = 4096;

pub fn add_all(builder: &mut Builder<'_, '_>) {
    let module = builder.rules.module;
    // An initializer may point into any variable, so all must have their places first.
    let mut enclosure = Enclosure::new(builder.graph, &builder.rules);
    for variable in module.globals() {
        add(builder, variable, &mut enclosure);
    }
    overlay_dynamic_memory(builder);
    for variable in module.globals() {
        let class = builder.model.objects.leader(builder.places[&*variable].object);
        if let Some(initial) = variable.initial_value()
            && builder.model.objects.class(class).escape.is_none()
        {
            initialize(builder, *variable, initial);
        }
    }
}

/// Notes where the variable and its constant offsets point. It escapes if anything else that is not seen uses them.
fn add<'ir>(builder: &mut Builder<'_, 'ir>, variable: Global<'ir>, enclosure: &mut Enclosure<'_, 'ir>) {
    // The host, or another module, may write any other.
    let may_be_ours = variable.initial_value().is_some() && (variable.is_local() || enclosure.may_hold(variable));
    let start = builder.add_object(*variable, None);
    let mut has_escaped = !may_be_ours;
    let mut pending = vec![(*variable, start)];
    while let Some((constant, place)) = pending.pop() {
        builder.places.insert(constant, place);
        for user in constant.users() {
            if let Some(inst) = user.as_inst() {
                // In a member, it is read with its function.
                let member = builder.graph.member(inst.function());
                has_escaped =
                    has_escaped || member.is_none_or(|member| !variable.is_local() && !enclosure.is_enclosed(member));
                continue;
            }
            let is_constant_pointer = user.is_constant() && user.ty().is_pointer();
            if (is_constant_pointer && user.operator() == Some(Opcode::AddrSpaceCast)) || builder.is_handle(user) {
                pending.push((user, place));
            } else if is_constant_pointer
                && let Some(gep) = user.as_gep()
                && gep.base() == constant
            {
                pending.push((user, place.shifted(builder.shifts.of(gep))));
            } else {
                has_escaped = true;
            }
        }
    }
    builder.model.objects.class(start.object).escape = has_escaped.then_some(*variable);
}

/// The shared variables that are not defined here may all start at the same address, and go on past their type.
fn overlay_dynamic_memory(builder: &mut Builder<'_, '_>) {
    let module = builder.rules.module;
    let is_dynamic = |variable: &Global<'_>| {
        variable.ty().address_space() == Some(SHARED)
            && (variable.initial_value().is_none() || module.object_size(**variable).is_none())
    };
    let mut first = None;
    for variable in module.globals().filter(is_dynamic) {
        let object = builder.places[&*variable].object;
        let leader = *first.get_or_insert(object);
        builder.model.objects.merge(leader, object);
        builder.model.objects.class(leader).size = Extent::Unknown;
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
            let pointer = builder.fact_of_constant(part, variable, Origin::Overwritten(variable));
            Action::StorePointer(builder.model.add_node(pointer))
        } else {
            builder.write_of(part)
        };
        let place = Place { object, offsets: Offsets::exactly(offset) };
        let address = builder.model.add_node(Fact { place: Some(place), ..Fact::NOTHING });
        let length = module.store_size(part.ty()).into();
        builder.model.accesses.push(Access { at: variable, address, length, action });
    }
}
