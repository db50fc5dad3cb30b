//! Reads one function: its arguments, and what each instruction does with pointers.

use super::builder::{Builder, is_pointer};
use super::calls;
use crate::analysis::calls::Member;
use crate::domain::offsets::Extent;
use crate::domain::space::Pointer;
use crate::ir::{Attribute, Inst, Load, Opcode, Store, Value, View};
use crate::passes::infer_as::memory::fact::{Fact, Origin, Origins};
use crate::passes::infer_as::memory::model::{Action, Leak};

pub fn add<'ir>(builder: &mut Builder<'_, 'ir>, member: &Member<'ir>) {
    let function = member.function;
    // What known callers pass comes in by the edges of their calls.
    for argument in function.arguments().filter(|argument| is_pointer(**argument)) {
        let origin = Origin::Argument(argument);
        if argument.has_attribute(Attribute::ByVal) {
            // An unknown caller may have filled the copy with anything.
            let escape = member.has_unknown_callers.then_some(*argument);
            add_stack_object(builder, *argument, escape, origin);
        } else if member.has_unknown_callers {
            builder.node_mut(*argument).fact = Fact::unknown(origin);
        }
        fix_own_space(builder, *argument, *function);
    }
    if member.has_unknown_callers {
        let result = builder.node(*function);
        builder.model.leaks.push(Leak { pointer: result, at: *function });
    }
    for inst in function.instructions() {
        add_instruction(builder, inst);
        if is_pointer(*inst) {
            fix_own_space(builder, *inst, *inst);
        }
    }
}

fn add_instruction<'ir>(builder: &mut Builder<'_, 'ir>, inst: Inst<'ir>) {
    let gives_pointer = is_pointer(*inst);
    match inst.view() {
        View::Alloca => add_stack_object(builder, *inst, None, Origin::Opaque(inst)),
        View::Load(load) => add_load(builder, load),
        View::Store(store) => add_store(builder, store),
        View::Atomic(atomic) if atomic.value().ty().address_space().is_none() => {
            let length = size_of(builder, atomic.value());
            builder.access(atomic.address_use(), length, Action::ReadData);
            builder.access(atomic.address_use(), length, Action::WriteData);
        }
        // An offset from null is a way to write an address, and is not followed.
        View::Gep(gep) if gives_pointer && !gep.base().is_zero() => {
            let own = if gep.is_inbounds() { Pointer::NOWHERE } else { Pointer::STRAY };
            let shift = builder.shifts.of(gep);
            builder.derive(inst, inst.base_uses(), own, Some(shift));
        }
        View::Phi(_) | View::Select(_) if gives_pointer => {
            builder.derive(inst, inst.base_uses(), Pointer::NOWHERE, None)
        }
        View::Cast(_) if gives_pointer && inst.opcode() == Opcode::AddrSpaceCast => {
            builder.derive(inst, inst.base_uses(), Pointer::NOWHERE, None);
        }
        View::Return(exit) => {
            if let Some(result) = exit.value_use().filter(|result| is_pointer(result.value())) {
                builder.pass_on(result, *inst.function());
            }
        }
        View::Call(call) if inst.opcode() == Opcode::Call => calls::add(builder, call),
        // Nothing can be reached through its answer.
        View::Compare(_) => {}
        _ => builder.give_up_on(inst),
    }
}

fn add_load<'ir>(builder: &mut Builder<'_, 'ir>, load: Load<'ir>) {
    if builder.is_flat_pointer(**load) {
        let result = builder.node(**load);
        builder.access(load.address_use(), Extent::Bytes(builder.model.slot_size), Action::LoadPointer(result));
    } else {
        builder.access(load.address_use(), size_of(builder, **load), Action::ReadData);
        builder.give_up_on_result(*load);
    }
}

fn add_store<'ir>(builder: &mut Builder<'_, 'ir>, store: Store<'ir>) {
    let stored = store.stored();
    if builder.is_flat_pointer(stored) {
        let pointer = builder.operand(store.stored_use());
        builder.access(store.address_use(), Extent::Bytes(builder.model.slot_size), Action::StorePointer(pointer));
    } else {
        builder.access(store.address_use(), size_of(builder, stored), builder.write_of(stored));
        // No slot holds a narrow pointer.
        builder.leak(store.stored_use());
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
    let node = builder.node_mut(value);
    node.fact.pointer = pointer;
    node.fact.origins = Origins { first: origin, rival: None };
    node.has_own_space = true;
}
