//! Integer arithmetic that leaves too little of an address to tell which window it is in.

use crate::ir::{Inst, Opcode, Value};
use crate::passes::infer_as::memory::Memory;

/// How many operations may lie between a `ptrtoint` and the one that drops its high half.
const MOST_STEPS: u32 = 4;

/// How many low bits of an address the instruction leaves, if it cuts one short as a test of alignment does.
pub fn kept(inst: Inst<'_>) -> Option<u32> {
    let (address, bits) = match inst.as_cast() {
        Some(cast) => (cast.source(), inst.ty().int_width()?),
        None => {
            let masking = inst.as_binary_of(Opcode::And)?;
            (masking.left(), u64::BITS - masking.right().as_unsigned()?.leading_zeros())
        }
    };
    (address.ty().is_pointer() || has_bits_in_place(address, MOST_STEPS)).then_some(bits)
}

/// Whether it is made of addresses and constants in such a way that no high bit has moved down.
fn has_bits_in_place(integer: Value<'_>, steps_left: u32) -> bool {
    match integer.operator() {
        Some(Opcode::PtrToInt) => true,
        Some(Opcode::Add | Opcode::Sub | Opcode::And | Opcode::Or | Opcode::Xor | Opcode::Trunc) => {
            steps_left > 0 && integer.operands().all(|operand| has_bits_in_place(operand, steps_left - 1))
        }
        _ => integer.as_unsigned().is_some(),
    }
}

/// Whether it subtracts two addresses in one space, so that the base of their window cancels.
pub fn is_distance<'ir>(inst: Inst<'ir>, memory: &Memory<'ir>) -> bool {
    let space_of = |integer: Value<'ir>| {
        let source = integer.as_cast_of(Opcode::PtrToInt)?.source();
        if !memory.rules().is_flat(source) {
            return source.ty().address_space();
        }
        let pointer = memory.pointer(source);
        pointer.single_space().filter(|_| !pointer.may_be_null && !pointer.may_be_masked)
    };
    let type_of = |integer: Value<'ir>| Some(integer.as_cast()?.source().ty());
    inst.as_binary_of(Opcode::Sub).is_some_and(|difference| {
        let (left, right) = (difference.left(), difference.right());
        space_of(left).is_some_and(|space| space_of(right) == Some(space)) && type_of(left) == type_of(right)
    })
}
