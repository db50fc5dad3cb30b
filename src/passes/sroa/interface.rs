//! Makes a function take its slots as arguments and return the written ones, and makes its calls load and store them.
//!
//! ```text
//! define void @f(ptr %p) {          define { i32 } @f(i32 %in) {          %in = load i32, ptr %object
//!   ... %p ...                        store i32 %in, ptr %home            %all = call { i32 } @f(i32 %in)
//!   ret void                          ... %home ...                       %out = extractvalue { i32 } %all, 0
//! }                                   ret { load i32, ptr %home }         store i32 %out, ptr %object
//! ```

use super::homes::offset_from;
use super::scope::returns_of;
use super::slots::Slot;
use crate::analysis::calls::{calls_of, remove_everywhere};
use crate::ir::{Aligned, Attribute, AttributeSlot, Call, Editor, Function, Inst, Opcode, Return, Value};

/// The slots of one parameter.
pub struct Promotion<'ir> {
    pub position: usize,
    pub home: Aligned<'ir>,
    /// That of the argument, in every call.
    pub alignment: u64,
    pub slots: Vec<Slot<'ir>>,
    /// What is written to a `byval` parameter is lost.
    pub is_copy: bool,
}

impl<'ir> Promotion<'ir> {
    fn outputs(&self) -> impl Iterator<Item = &Slot<'ir>> {
        self.slots.iter().filter(|slot| slot.usage.is_written && !self.is_copy)
    }
}

/// Through a private parameter, a function may now load what it only wrote and store what it left alone. It may no
/// longer write what it did, and may be given a pointer that it used to load.
pub fn forget_effects<'ir>(function: Function<'ir>, private: impl Iterator<Item = usize>, editor: &mut Editor<'ir>) {
    use Attribute::*;
    remove_everywhere(function, AttributeSlot::Function, &[Memory, Speculatable], editor);
    for position in private {
        remove_everywhere(
            function,
            AttributeSlot::Parameter(position),
            &[ReadNone, ReadOnly, WriteOnly, Initializes],
            editor,
        );
    }
}

/// Returns the function that takes this one's place. It starts with the parameters at the positions `kept`.
pub fn pass_by_value<'ir>(
    function: Function<'ir>,
    kept: &[usize],
    promotions: &[Promotion<'ir>],
    editor: &mut Editor<'ir>,
) -> Function<'ir> {
    let inputs: Vec<_> = promotions.iter().flat_map(|promotion| &promotion.slots).map(|slot| slot.ty).collect();
    let outputs: Vec<_> = promotions.iter().flat_map(Promotion::outputs).map(|slot| slot.ty).collect();
    let old_result = function.result_type();
    let mut result = old_result;
    if !outputs.is_empty() {
        let own = (!old_result.is_void()).then_some(old_result);
        result = old_result.struct_of(&own.into_iter().chain(outputs).collect::<Vec<_>>());
    }
    forget_result(function, kept, editor);
    let moved = editor.reshape(function, kept, &inputs, result);

    let start = moved.entry().instructions().find(|inst| inst.opcode() != Opcode::Alloca).expect("a block has an end");
    let mut given = moved.arguments().skip(kept.len());
    for promotion in promotions {
        for (slot, value) in promotion.slots.iter().zip(&mut given) {
            // LLVM's SROA may put the parts of one access together in an integer, which one poison part would spoil.
            let value = if slot.is_part { editor.build_before(start).freeze(*value) } else { *value };
            store(value, promotion.home, slot, start, editor);
        }
    }
    if result != old_result {
        give_back(moved, promotions, editor);
    }
    for call in calls_of(moved) {
        load_and_store_around(call, kept, promotions, editor);
    }
    moved
}

/// These are valid only with the result and the positions as they are.
fn forget_result<'ir>(function: Function<'ir>, kept: &[usize], editor: &mut Editor<'ir>) {
    for &position in kept {
        let attributes = [Attribute::Returned, Attribute::StructRet];
        remove_everywhere(function, AttributeSlot::Parameter(position), &attributes, editor);
    }
}

fn load<'ir>(base: Aligned<'ir>, slot: &Slot<'ir>, before: Inst<'ir>, editor: &mut Editor<'ir>) -> Value<'ir> {
    let build = editor.build_before(before);
    let address = offset_from(base, slot.range.start, &build);
    let load = build.load(slot.ty, address.pointer);
    build.editor.set_alignment(load, address.alignment);
    **load
}

fn store<'ir>(value: Value<'ir>, base: Aligned<'ir>, slot: &Slot<'ir>, before: Inst<'ir>, editor: &mut Editor<'ir>) {
    let build = editor.build_before(before);
    let address = offset_from(base, slot.range.start, &build);
    let store = build.store(value, address.pointer);
    build.editor.set_alignment(store, address.alignment);
}

fn give_back<'ir>(function: Function<'ir>, promotions: &[Promotion<'ir>], editor: &mut Editor<'ir>) {
    let exits: Vec<_> = returns_of(function).collect();
    for exit in exits {
        let mut fields: Vec<_> = exit.value_use().map(|own| own.value()).into_iter().collect();
        for promotion in promotions {
            for slot in promotion.outputs() {
                fields.push(load(promotion.home, slot, *exit, editor));
            }
        }
        return_fields(exit, &fields, editor);
    }
}

/// The function's result is a struct of these, or nothing.
pub fn return_fields<'ir>(exit: Return<'ir>, fields: &[Value<'ir>], editor: &mut Editor<'ir>) {
    if fields.is_empty() {
        return editor.set_returned(exit, None);
    }
    let mut whole = exit.function().result_type().poison();
    for (index, &field) in fields.iter().enumerate() {
        whole = editor.build_before(*exit).with_field(whole, index, field);
    }
    editor.set_returned(exit, Some(whole));
}

fn load_and_store_around<'ir>(old: Call<'ir>, kept: &[usize], promotions: &[Promotion<'ir>], editor: &mut Editor<'ir>) {
    let base = |promotion: &Promotion<'ir>| Aligned {
        pointer: old.argument(promotion.position).value(),
        alignment: promotion.alignment,
    };
    let mut inputs = Vec::new();
    for promotion in promotions {
        for slot in &promotion.slots {
            inputs.push(load(base(promotion), slot, *old, editor));
        }
    }
    let new = **editor.insert_reshaped_call(old, kept, &inputs);
    let has_own_result = !old.ty().is_void();
    let mut field = usize::from(has_own_result);
    for promotion in promotions {
        for slot in promotion.outputs() {
            let value = editor.build_before(*old).field(new, field);
            store(value, base(promotion), slot, *old, editor);
            field += 1;
        }
    }
    let arguments: Vec<_> = old.arguments().filter_map(|argument| argument.value().as_inst()).collect();
    if has_own_result {
        let own = if new.ty() == old.ty() { new } else { editor.build_before(*old).field(new, 0) };
        editor.replace(*old, own);
    } else {
        editor.erase(*old);
    }
    for argument in arguments {
        editor.erase_dead_chain(argument);
    }
}
