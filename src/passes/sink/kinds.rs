//! Which instructions the target can absorb into which users.

use super::Rewrites;
use crate::ir::{Inst, Lowering, Opcode, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A cast that changes no register.
    Cast,
    Compare,
    /// An `and` that is only tested against zero.
    Mask,
    /// A constant right shift, of which users take the low bits.
    Shift,
    /// A truncation of such a shift, to a type that users would have to truncate to again.
    Field,
}

fn is_copying_cast(opcode: Opcode) -> bool {
    use Opcode::*;
    matches!(opcode, Trunc | PtrToInt | PtrToAddr | IntToPtr | BitCast | AddrSpaceCast)
}

/// A first test, which needs no target.
pub fn may_be_any(inst: Inst<'_>) -> bool {
    use Opcode::*;
    is_copying_cast(inst.opcode()) || matches!(inst.opcode(), ICmp | FCmp | And | LShr | AShr | ZExt | SExt)
}

fn is_free_cast<'ir>(cast: Inst<'ir>, lowering: Lowering<'ir>) -> Option<bool> {
    let (from, to) = (cast.operand(0).ty(), cast.ty());
    if cast.opcode() == Opcode::AddrSpaceCast
        && !lowering.is_free_space_cast(from.address_space()?, to.address_space()?)
    {
        return Some(false);
    }
    let (from, to) = (lowering.machine_type(from)?, lowering.machine_type(to)?);
    // A free cast between spaces may drop a pointer's upper register.
    let is_alike = from.promoted == to.promoted || cast.opcode() == Opcode::AddrSpaceCast;
    Some(from.is_integer == to.is_integer && from.bits >= to.bits && is_alike)
}

fn needs_the_one_flag<'ir>(compare: Inst<'ir>, lowering: Lowering<'ir>) -> Option<bool> {
    if compare.opcode() == Opcode::FCmp {
        // Without hardware for its type, a comparison is a library call.
        let operand = lowering.machine_type(compare.operand(0).ty().scalar())?;
        if lowering.uses_soft_float() || !operand.is_legal {
            return Some(false);
        }
    }
    Some(!lowering.machine_type(compare.ty())?.has_many_condition_registers)
}

fn is_constant_shift(value: Value<'_>) -> bool {
    matches!(value.operator(), Some(Opcode::LShr | Opcode::AShr)) && value.operand(1).as_unsigned().is_some()
}

fn tests_zero(user: Value<'_>) -> bool {
    user.operator() == Some(Opcode::ICmp) && user.operand(1).is_zero()
}

impl Kind {
    pub fn of<'ir>(inst: Inst<'ir>, rewrites: Rewrites, lowering: Lowering<'ir>) -> Option<Self> {
        let extracts = || rewrites.shifts && lowering.extracts_bit_fields();
        match inst.opcode() {
            Opcode::ICmp | Opcode::FCmp => {
                (rewrites.compares && needs_the_one_flag(inst, lowering)?).then_some(Self::Compare)
            }
            Opcode::And => {
                let is_only_tested = rewrites.masks && inst.uses().iter().all(|site| tests_zero(site.user));
                (is_only_tested && inst.ty().int_width().is_some() && lowering.fuses_mask_and_test(inst))
                    .then_some(Self::Mask)
            }
            Opcode::LShr | Opcode::AShr => (is_constant_shift(*inst) && extracts()).then_some(Self::Shift),
            opcode if !is_copying_cast(opcode) => None,
            _ if rewrites.casts && is_free_cast(inst, lowering)? => Some(Self::Cast),
            Opcode::Trunc if is_constant_shift(inst.operand(0)) && extracts() => {
                let (shift, field) = (lowering.machine_type(inst.operand(0).ty())?, lowering.machine_type(inst.ty())?);
                (shift.is_legal && !field.is_legal).then_some(Self::Field)
            }
            _ => None,
        }
    }

    /// Whether the user can do without the value in a register of its own.
    pub fn is_absorbed_by(self, user: Inst<'_>, index: usize) -> bool {
        use Opcode::*;
        match (self, user.opcode()) {
            (Self::Cast | Self::Mask, _) => true,
            // Logic on conditions becomes branches, or conditional compares.
            (Self::Compare, Br | And | Or | Xor) => true,
            (Self::Compare, Select) => index == 0 || user.ty() == user.operand(0).ty(),
            (Self::Shift, Trunc) => true,
            (Self::Shift, And) => {
                index == 0 && user.operand(1).as_unsigned().is_some_and(|mask| mask & mask.wrapping_add(1) == 0)
            }
            (Self::Field, opcode) => !matches!(opcode, PHI | Ret | Call | Invoke | CallBr),
            _ => false,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Cast => "cast",
            Self::Compare => "compare",
            Self::Mask => "mask",
            Self::Shift => "shift",
            Self::Field => "truncated shift",
        }
    }
}
