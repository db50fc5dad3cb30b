//! Whether one access may be narrowed: what the [table](super::table) lists, less what a later optimiser would break.

use super::bases::{strip_inbounds_offsets, strip_offsets};
use super::faults::Fault;
use super::operation::Operation;
use super::rules::Rules;
use super::table::{self, Spaces};
use super::twins::Twins;
use crate::domain::gpu::STACK;
use crate::ir::{Arch, Inst, Opcode, Use};

/// NVPTX deletes a move between two spaces from this many bytes on.
const NVPTX_LONG_MOVE: u64 = 128;

/// Whether it accesses a vector of floats in an alloca of pointers, where that is [a fault](Fault::PointerAsFloats).
fn takes_pointer_as_floats(access: Inst<'_>) -> bool {
    let Some(access) = access.as_access().filter(|_| Fault::PointerAsFloats.is_present()) else { return false };
    let data = access.data().ty();
    if !data.is_vector() || data.scalar().int_width().is_some() || data.address_space().is_some() {
        return false;
    }
    let flat = strip_offsets(access.address());
    let object = strip_offsets(flat.as_cast_of(Opcode::AddrSpaceCast).map_or(flat, |widening| widening.source()));
    let Some(mut element) = object.as_inst().and_then(Inst::allocated_type) else { return false };
    while element.array_length().is_some() {
        element = element.element();
    }
    element.address_space().is_some()
}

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
            && !(self.arch == Arch::Amdgpu && matches!(spaces, Spaces::One(STACK)) && takes_pointer_as_floats(access))
    }

    /// Whether one operand may name a space, while any other stays as it is.
    pub fn allows_operand(&self, operand: Use<'ir>, space: u32) -> bool {
        let space_of = |side: Use<'ir>| {
            if side == operand { space } else { side.value().ty().address_space().expect("not a pointer") }
        };
        let access = operand.inst();
        if let Some(twins) = Twins::of(access) {
            return twins.name_for(space).is_some();
        }
        let spaces = match access.as_transfer() {
            Some(copy) => Spaces::Two { to: space_of(copy.destination_use()), from: space_of(copy.source_use()) },
            None => Spaces::One(space),
        };
        self.allows(access, spaces)
    }

    /// Two faults of LLVM's on NVPTX.
    fn trips_later_passes(&self, access: Inst<'ir>, operation: Operation, spaces: Spaces) -> bool {
        match spaces {
            // Where GlobalOpt deletes a copy to a variable, it deletes an alloca from under the source's cast.
            Spaces::Two { from: STACK, .. } => access.as_transfer().is_some_and(|copy| {
                copy.destination().is_constant()
                    && strip_inbounds_offsets(copy.source()).operator() == Some(Opcode::Alloca)
            }),
            _ => self.mode.is_before_link && self.may_become_long_move(access, operation),
        }
    }

    /// In a link, MemCpyOpt makes a move of two copies in a row, or of an aggregate's load and store.
    fn may_become_long_move(&self, access: Inst<'ir>, operation: Operation) -> bool {
        let bytes = match operation {
            Operation::Copy => access.as_transfer().expect("it is a copy").length().as_unsigned(),
            Operation::Load | Operation::Store => {
                let ty = access.as_access().expect("it is a load or a store").data().ty();
                if !ty.is_aggregate() {
                    return false;
                }
                self.module.store_size(ty)
            }
            _ => return false,
        };
        bytes.is_none_or(|bytes| bytes >= NVPTX_LONG_MOVE)
    }

    /// For an operand that stays flat: the constraint with which assembly must hide it from LLVM, if it must.
    pub fn hiding_register(&self, operand: Use<'ir>, space: u32) -> Option<char> {
        let access = operand.inst();
        let is_source = access.as_transfer().is_some_and(|copy| operand == copy.source_use());
        let spaces = if is_source { Spaces::Two { to: self.flat, from: space } } else { Spaces::One(space) };
        if !table::is_trap(self.arch, self.processor, Operation::of(access)?, spaces) {
            return None;
        }
        Some(match self.arch {
            Arch::Amdgpu => 'v',
            _ if self.module.pointer_width(self.flat) == 64 => 'l',
            _ => 'r',
        })
    }
}
