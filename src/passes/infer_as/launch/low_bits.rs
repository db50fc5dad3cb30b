//! Integer arithmetic that leaves too little of an address to tell which window it is in.

use crate::ir::{Inst, Opcode, Value};
use crate::passes::infer_as::memory::Memory;

/// How many operations may lie between a `ptrtoint` and the one that drops its high half.
const MOST_STEPS: usize = 4;

/// Whether the instruction gives no more than the low half of an address, as a test of alignment does.
pub fn keeps_low_half(inst: Inst<'_>) -> bool {
    if let Some(cast) = inst.as_cast() {
        let is_short = inst.ty().int_width().is_some_and(|width| width <= 32);
        return is_short && (cast.source().ty().is_pointer() || has_bits_in_place(cast.source()));
    }
    inst.as_binary_of(Opcode::And).is_some_and(|masking| {
        masking.right().as_unsigned().is_some_and(|mask| mask >> 32 == 0) && has_bits_in_place(masking.left())
    })
}

/// Whether it is an address with constants worked in, so that no high bit has moved down.
fn has_bits_in_place(mut integer: Value<'_>) -> bool {
    for _ in 0..MOST_STEPS {
        let Some(Opcode::Add | Opcode::Sub | Opcode::And | Opcode::Or | Opcode::Xor) = integer.operator() else {
            break;
        };
        let step = integer.as_binary().expect("it is a binary operator");
        integer = match (step.left().as_unsigned(), step.right().as_unsigned()) {
            (_, Some(_)) => step.left(),
            (Some(_), _) => step.right(),
            _ => return false,
        };
    }
    integer.operator() == Some(Opcode::PtrToInt)
}

/// Whether it subtracts two addresses in one space, so that the base of their window cancels.
pub fn is_distance<'ir>(inst: Inst<'ir>, memory: &Memory<'ir>) -> bool {
    let space_of = |integer: Value<'ir>| {
        let source = integer.as_cast_of(Opcode::PtrToInt)?.source();
        if !memory.rules().is_flat(source) {
            return source.ty().address_space();
        }
        let pointer = memory.pointer(source);
        pointer.single_space().filter(|_| !pointer.may_be_null)
    };
    let type_of = |integer: Value<'ir>| Some(integer.as_cast()?.source().ty());
    inst.as_binary_of(Opcode::Sub).is_some_and(|difference| {
        let (left, right) = (difference.left(), difference.right());
        space_of(left).is_some_and(|space| space_of(right) == Some(space)) && type_of(left) == type_of(right)
    })
}
