//! Reads one function: its arguments, and what each instruction does with pointers.

use super::builder::Builder;
use super::{calls, parts};
use crate::analysis::calls::Member;
use crate::domain::gpu::GLOBAL;
use crate::domain::offsets::{Extent, Offsets, Overflow, Shift};
use crate::domain::space::Pointer;
use crate::ir::{Argument, Attribute, Cast, Inst, Load, Opcode, Store, Use, Value, View};
use crate::passes::infer_as::memory::fact::{Fact, Origin};
use crate::passes::infer_as::memory::model::{Access, Action, NodeId, Nodes};

pub fn add<'ir>(builder: &mut Builder<'_, 'ir>, member: &Member<'ir>) {
    let function = member.function;
    // What known callers pass comes in by the edges of their calls.
    for argument in function.arguments() {
        if argument.ty().is_pointer() && argument.has_attribute(Attribute::ByVal) {
            add_copied_argument(builder, argument, member);
        } else if member.has_unknown_callers {
            add_unknown_argument(builder, argument);
        }
        if argument.ty().is_pointer() {
            fix_own_space(builder, *argument, *function);
        }
    }
    if member.has_unknown_callers {
        let result = builder.result(function);
        builder.leak_nodes(result, *function);
    }
    for inst in function.instructions() {
        add_instruction(builder, inst);
        if inst.ty().is_pointer() {
            fix_own_space(builder, *inst, *inst);
        }
    }
}

/// What is known of the pointers inside an argument, if it is a kernel's.
fn from_host<'ir>(builder: &Builder<'_, 'ir>, argument: Argument<'ir>) -> Option<Fact<'ir>> {
    let pointer = builder.rules.assumed_inside(argument)?;
    Some(Fact { pointer, ..Fact::unknown(Origin::In(GLOBAL, *argument.function())) })
}

fn add_copied_argument<'ir>(builder: &mut Builder<'_, 'ir>, argument: Argument<'ir>, member: &Member<'ir>) {
    let contents = from_host(builder, argument);
    // Any other unknown caller may have filled the copy with anything.
    let escape = (member.has_unknown_callers && contents.is_none()).then_some(*argument);
    add_stack_object(builder, *argument, escape, Origin::Argument(argument));
    if let Some(contents) = contents {
        let size = builder.rules.module.object_size(*argument).unwrap_or(0);
        let length = Extent::Bytes(size - size % builder.model.slot_size);
        let address = builder.nodes(*argument).only();
        let action = Action::StorePointer(builder.model.add_node(contents));
        builder.model.accesses.push(Access { at: *argument, address, length, action });
    }
}

fn add_unknown_argument<'ir>(builder: &mut Builder<'_, 'ir>, argument: Argument<'ir>) {
    let known = if argument.ty().is_aggregate() { from_host(builder, argument) } else { None };
    for node in builder.nodes(*argument).iter() {
        builder.model.nodes[node].fact = known.unwrap_or(Fact::unknown(Origin::Argument(argument)));
    }
}

fn add_instruction<'ir>(builder: &mut Builder<'_, 'ir>, inst: Inst<'ir>) {
    match inst.view() {
        View::Alloca => add_stack_object(builder, *inst, None, Origin::Opaque(inst)),
        View::Load(load) => add_load(builder, load),
        View::Store(store) => add_store(builder, store),
        View::Atomic(atomic) if atomic.value().ty().address_space().is_none() => {
            let length = size_of(builder, atomic.value());
            builder.access(atomic.address_use(), length, Action::ReadData);
            builder.access(atomic.address_use(), length, Action::WriteData);
            for operand in inst.operand_uses().filter(|&operand| operand != atomic.address_use()) {
                builder.leak(operand);
            }
            builder.give_up_on_result(inst);
        }
        // An offset from null is a way to write an address, and is not followed.
        View::Gep(gep) if inst.ty().is_pointer() && !gep.base().is_zero() => {
            let own = if gep.is_inbounds() { Pointer::NOWHERE } else { Pointer::STRAY };
            let shift = builder.shifts.of(gep);
            builder.derive(inst, inst.base_uses(), own, Some(shift));
            for index in gep.indices() {
                builder.leak(index);
            }
        }
        View::Phi(_) | View::Select(_) => builder.derive(inst, inst.base_uses(), Pointer::NOWHERE, None),
        View::Cast(cast) => add_cast(builder, inst, cast),
        View::ExtractValue(extract) => parts::extract_value(builder, extract),
        View::InsertValue(insert) => parts::insert_value(builder, insert),
        View::ExtractLane(_) => parts::extract_lane(builder, inst),
        View::InsertLane(insert) => parts::insert_lane(builder, insert),
        View::Return(exit) => {
            if let Some(returned) = exit.value_use() {
                let result = builder.result(inst.function());
                builder.pass_on(returned, result);
            }
        }
        View::Call(call) if inst.opcode() == Opcode::Call => calls::add(builder, call),
        // Nothing can be reached through its answer. But LLVM may put an integer in the place of one that is found equal.
        View::Compare(compare) if compare.left().ty().address_space().is_some() || compare.right().is_zero() => {}
        _ => builder.give_up_on(inst),
    }
}

fn add_cast<'ir>(builder: &mut Builder<'_, 'ir>, inst: Inst<'ir>, cast: Cast<'ir>) {
    let own = match inst.opcode() {
        Opcode::AddrSpaceCast if inst.ty().is_pointer() => Pointer::NOWHERE,
        // The integer has only the address, which a pointer that has strayed shares with another object.
        Opcode::PtrToInt if builder.is_handle(*inst) && builder.has_flat_bits(cast.source()) => Pointer::BY_ADDRESS,
        Opcode::IntToPtr if builder.is_handle(cast.source()) && builder.is_flat_pointer(*inst) => Pointer::NOWHERE,
        _ => return builder.give_up_on(inst),
    };
    builder.derive(inst, std::iter::once(cast.source_use()), own, None);
}

/// Whether it fills one slot with each of its nodes.
fn fits_slots<'ir>(builder: &mut Builder<'_, 'ir>, data: Value<'ir>) -> bool {
    builder.is_handle(data) || (builder.rules.is_flat(data) && builder.node_count(data) > 0)
}

fn add_load<'ir>(builder: &mut Builder<'_, 'ir>, load: Load<'ir>) {
    if !fits_slots(builder, **load) {
        builder.access(load.address_use(), size_of(builder, **load), Action::ReadData);
        return builder.give_up_on_result(*load);
    }
    let results = builder.nodes(**load);
    if builder.is_handle(**load) {
        builder.node_mut(**load).fact.pointer = Pointer::BY_ADDRESS;
    }
    access_slots(builder, load.address_use(), results, Action::LoadPointer);
}

fn add_store<'ir>(builder: &mut Builder<'_, 'ir>, store: Store<'ir>) {
    let stored = store.stored();
    if fits_slots(builder, stored) {
        let pointers = builder.operand(store.stored_use());
        access_slots(builder, store.address_use(), pointers, Action::StorePointer);
    } else {
        builder.access(store.address_use(), size_of(builder, stored), builder.write_of(stored));
        // No slot holds a narrow pointer, or follows one in an aggregate.
        builder.leak(store.stored_use());
    }
}

/// One access for each of the pointers, to adjacent slots.
fn access_slots<'ir>(builder: &mut Builder<'_, 'ir>, start: Use<'ir>, pointers: Nodes, action: fn(NodeId) -> Action) {
    let slot_size = builder.model.slot_size;
    let first = builder.address(start);
    for (slot, pointer) in (0..).zip(pointers.iter()) {
        let mut address = first;
        if slot > 0 {
            address = builder.model.add_node(Fact::NOTHING);
            let shift = Shift { by: Offsets::exactly(slot * slot_size), overflow: Overflow::IsPoison };
            builder.model.nodes[address].shift = Some(shift);
            builder.model.edges.push((first, address));
        }
        let length = Extent::Bytes(slot_size);
        builder.model.accesses.push(Access { at: start.user, address, length, action: action(pointer) });
    }
}

fn size_of<'ir>(builder: &Builder<'_, 'ir>, data: Value<'ir>) -> Extent {
    builder.rules.module.store_size(data.ty()).into()
}

/// It points to the start of a new object. Its space is unknown, unless [`fix_own_space`] then finds one.
fn add_stack_object<'ir>(
    builder: &mut Builder<'_, 'ir>,
    object: Value<'ir>,
    escape: Option<Value<'ir>>,
    origin: Origin<'ir>,
) {
    let start = builder.add_object(object, escape);
    builder.node_mut(object).fact = Fact { place: Some(start), is_elsewhere: false, ..Fact::unknown(origin) };
}

/// Gives a pointer the space that its type, a cast or the target's conventions fix, if they do. Remarks point to `at`.
fn fix_own_space<'ir>(builder: &mut Builder<'_, 'ir>, value: Value<'ir>, at: Value<'ir>) {
    let rules = &builder.rules;
    let own = if !rules.is_flat(value) {
        Some(rules.widened(value))
    } else if let Some(widening) = value.as_cast_of(Opcode::AddrSpaceCast) {
        Some(rules.widened(widening.source()))
    } else {
        rules.assumed(value)
    };
    let Some(pointer) = own else { return };
    let origin = match pointer.single_space() {
        Some(space) => Some(Origin::In(space, at)),
        None => value.as_inst().map(Origin::Opaque),
    };
    builder.node_mut(value).fix_space(pointer, origin);
}
