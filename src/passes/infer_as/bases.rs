//! Short walks from a pointer back towards its object.

use crate::ir::{Inst, Opcode, Value};

/// The walks are bounded, to keep time linear and to end on unreachable cycles.
const MOST_STEPS: usize = 8;

/// A pointer to the same object.
pub fn strip_inbounds_offsets(mut pointer: Value<'_>) -> Value<'_> {
    for _ in 0..MOST_STEPS {
        match pointer.as_gep() {
            Some(gep) if gep.is_inbounds() && !gep.ty().is_vector() => pointer = gep.base(),
            _ => break,
        }
    }
    pointer
}

/// What a pointer is computed from, whether or not it stays in that object.
pub fn strip_offsets(mut pointer: Value<'_>) -> Value<'_> {
    for _ in 0..MOST_STEPS {
        let Some(gep) = pointer.as_gep() else { break };
        pointer = gep.base();
    }
    pointer
}

/// Whether a pointer is evidently not one that arithmetic has moved to another object. An integer made from such a
/// pointer is based on both objects, and the pointer itself on only one.
pub fn is_in_own_object(pointer: Value<'_>) -> bool {
    harmless_root(pointer).is_some_and(|root| !may_hide_arithmetic(root))
}

/// The same, wherever it was before this function: it is made from a variable, or from what a kernel is given.
pub fn starts_at_object(pointer: Value<'_>) -> bool {
    harmless_root(pointer).is_some_and(|root| {
        root.as_global().is_some() || root.as_argument().is_some_and(|argument| argument.function().is_entry_point())
    })
}

/// Where a pointer's chain of casts, inbounds offsets and constant offsets starts, unless the chain is too long.
pub fn harmless_root(mut pointer: Value<'_>) -> Option<Value<'_>> {
    for _ in 0..MOST_STEPS {
        match harmless_base(pointer) {
            Some(base) => pointer = base,
            None => return Some(pointer),
        }
    }
    None
}

/// What a pointer is made from, by a step in which no other object's address can have a part.
fn harmless_base(pointer: Value<'_>) -> Option<Value<'_>> {
    let Some(gep) = pointer.as_gep() else {
        return Some(pointer.as_cast_of(Opcode::AddrSpaceCast)?.source());
    };
    let is_harmless = gep.is_inbounds() || gep.indices().all(|index| index.value().as_unsigned().is_some());
    is_harmless.then(|| gep.base())
}

fn may_hide_arithmetic(pointer: Value<'_>) -> bool {
    matches!(pointer.operator(), Some(Opcode::GetElementPtr | Opcode::PHI | Opcode::Select))
        || pointer.as_inst().and_then(Inst::as_pointer_mask).is_some()
}
