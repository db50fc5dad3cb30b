//! Whether one access may be narrowed: what the [table](super::table) lists, less what a later optimiser would break.

use super::operation::{DESTINATION, LENGTH, Operation, SOURCE};
use super::rules::{Rules, strip_inbounds_offsets};
use super::table::{self, Spaces};
use crate::domain::gpu::STACK;
use crate::ir::{Arch, Inst, Opcode, Value};

/// NVPTX deletes a move between two spaces from this many bytes on.
const NVPTX_LONG_MOVE: u64 = 128;

impl<'ir> Rules<'ir> {
    /// Whether the access may name these spaces.
    pub fn allows(&self, access: Inst<'ir>, spaces: Spaces) -> bool {
        let Some(operation) = Operation::of(access) else { return false };
        let keeps_volatile = match spaces {
            Spaces::One(space) => !access.is_volatile() || self.target.has_volatile_variant(access, space),
            Spaces::Two { .. } => !access.is_volatile(),
        };
        keeps_volatile
            && table::lists(self.arch, self.processor, operation, spaces)
            && !(self.arch == Arch::Nvptx && self.trips_later_passes(access, operation, spaces))
    }

    /// Whether one operand may name a space, while any other stays as it is.
    pub fn allows_operand(&self, access: Inst<'ir>, index: usize, space: u32) -> bool {
        if access.as_call().is_none() || !Operation::of(access).is_some_and(Operation::has_two_pointers) {
            return self.allows(access, Spaces::One(space));
        }
        let space_of =
            |at| if at == index { space } else { access.operand(at).ty().address_space().expect("a pointer") };
        self.allows(access, Spaces::Two { to: space_of(DESTINATION), from: space_of(SOURCE) })
    }

    /// Two faults of LLVM's on NVPTX. In a link, MemCpyOpt makes a move of two copies in a row, or of an aggregate's load
    /// and store. And where GlobalOpt deletes a copy to a variable, it deletes an alloca from under the source's cast.
    fn trips_later_passes(&self, access: Inst<'ir>, operation: Operation, spaces: Spaces) -> bool {
        let is_long = |bytes: Option<u64>| bytes.is_none_or(|bytes| bytes >= NVPTX_LONG_MOVE);
        let is_long_aggregate =
            |value: Value<'ir>| value.ty().is_aggregate() && is_long(self.module.store_size(value.ty()));
        match (operation, spaces) {
            (_, Spaces::Two { from: STACK, .. }) => {
                access.operand(DESTINATION).is_constant()
                    && strip_inbounds_offsets(access.operand(SOURCE)).operator() == Some(Opcode::Alloca)
            }
            _ if !self.mode.is_before_link => false,
            (Operation::Copy, _) => is_long(access.operand(LENGTH).as_unsigned()),
            (Operation::Load, _) => is_long_aggregate(*access),
            (Operation::Store, _) => is_long_aggregate(access.operand(0)),
            _ => false,
        }
    }

    /// For an operand that stays flat: the constraint with which assembly must hide it from LLVM, if it must.
    pub fn hiding_register(&self, access: Inst<'ir>, index: usize, space: u32) -> Option<char> {
        let operation = Operation::of(access).filter(|operation| !(operation.has_two_pointers() && index == SOURCE))?;
        let register = match self.arch {
            Arch::Amdgpu => 'v',
            _ if self.module.pointer_width(self.flat) == 64 => 'l',
            _ => 'r',
        };
        table::is_trap(self.arch, self.processor, operation, space).then_some(register)
    }
}
