//! Which instructions the target can absorb into which users.

use crate::ir::{Cast, Inst, Lowering, Opcode, Use, Value, View};

/// The rewrites that the pass's parameters leave on.
#[derive(Clone, Copy)]
pub struct Rewrites {
    pub casts: bool,
    pub compares: bool,
    pub masks: bool,
    pub shifts: bool,
    pub extensions: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A cast that changes no register.
    Cast,
    /// A compare whose result goes to the target's one condition register.
    Compare,
    /// An `and` that is only tested against zero.
    Mask,
    /// A constant right shift, of which users take the low bits.
    Shift,
    /// A truncation of such a shift, to a type that users would have to truncate to again.
    Field,
}

/// A first test, which needs no target: whether it may be of some [`Kind`], or is an extension.
pub fn may_be_any(inst: Inst<'_>) -> bool {
    use Opcode::*;
    is_copying_cast(inst.opcode()) || matches!(inst.opcode(), ICmp | FCmp | And | LShr | AShr | ZExt | SExt)
}

impl Kind {
    pub fn of<'ir>(inst: Inst<'ir>, rewrites: Rewrites, lowering: Lowering<'ir>) -> Option<Self> {
        let extracts_from = |shift| is_constant_shift(shift) && rewrites.shifts && lowering.extracts_bit_fields();
        match inst.opcode() {
            Opcode::ICmp | Opcode::FCmp => {
                (rewrites.compares && needs_the_one_flag(inst, lowering)?).then_some(Self::Compare)
            }
            Opcode::And => (rewrites.masks && is_fused_with_tests(inst, lowering)).then_some(Self::Mask),
            Opcode::LShr | Opcode::AShr => extracts_from(*inst).then_some(Self::Shift),
            opcode if is_copying_cast(opcode) => {
                // A cast of a constant is how ConstantHoisting has a costly one built only once.
                let cast = inst.as_cast().filter(|cast| !cast.source().is_constant())?;
                if rewrites.casts && is_free_cast(cast, lowering)? {
                    return Some(Self::Cast);
                }
                let is_field =
                    opcode == Opcode::Trunc && extracts_from(cast.source()) && leaves_legal_types(cast, lowering)?;
                is_field.then_some(Self::Field)
            }
            _ => None,
        }
    }

    /// Whether the user can do without that operand in a register of its own.
    pub fn is_absorbed_by(self, operand: Use<'_>) -> bool {
        use Opcode::*;
        let user = operand.inst();
        match self {
            Self::Cast | Self::Mask => true,
            // Logic on conditions becomes branches, or conditional compares. A select of conditions is such logic.
            Self::Compare => match user.view() {
                View::Branch(_) => true,
                View::Select(select) => operand == select.condition_use() || select.ty() == select.condition().ty(),
                _ => matches!(user.opcode(), And | Or | Xor),
            },
            Self::Shift => match user.as_binary_of(And) {
                Some(and) => operand == and.left_use() && is_mask_of_low_bits(and.right()),
                None => user.opcode() == Trunc,
            },
            Self::Field => !matches!(user.opcode(), PHI | Ret | Call | Invoke | CallBr),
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

/// Whether such a cast may come down to a copy of a register.
fn is_copying_cast(opcode: Opcode) -> bool {
    use Opcode::*;
    matches!(opcode, Trunc | PtrToInt | PtrToAddr | IntToPtr | BitCast | AddrSpaceCast)
}

/// Here and below, `None` means that the target has no machine type to judge by.
fn is_free_cast<'ir>(cast: Cast<'ir>, lowering: Lowering<'ir>) -> Option<bool> {
    let (from, to) = (cast.source().ty(), cast.ty());
    let changes_space = cast.operator() == Some(Opcode::AddrSpaceCast);
    if changes_space && !lowering.is_free_space_cast(from.address_space()?, to.address_space()?) {
        return Some(false);
    }
    let (from, to) = (lowering.machine_type(from)?, lowering.machine_type(to)?);
    // A free cast between spaces may drop a pointer's upper register.
    let is_alike = from.promoted == to.promoted || changes_space;
    Some(from.is_integer == to.is_integer && from.bits >= to.bits && is_alike)
}

/// Whether the target has registers for the cast's source, but none of its result's own type.
fn leaves_legal_types<'ir>(cast: Cast<'ir>, lowering: Lowering<'ir>) -> Option<bool> {
    let (from, to) = (lowering.machine_type(cast.source().ty())?, lowering.machine_type(cast.ty())?);
    Some(from.is_legal && !to.is_legal)
}

fn needs_the_one_flag<'ir>(compare: Inst<'ir>, lowering: Lowering<'ir>) -> Option<bool> {
    if let View::FloatCompare(compare) = compare.view() {
        // Without hardware for its type, a comparison is a library call.
        let compared = lowering.machine_type(compare.left().ty().scalar())?;
        if lowering.uses_soft_float() || !compared.is_legal {
            return Some(false);
        }
    }
    Some(!lowering.machine_type(compare.ty())?.has_many_condition_registers)
}

fn is_fused_with_tests<'ir>(and: Inst<'ir>, lowering: Lowering<'ir>) -> bool {
    let tests_zero = |user: Value<'ir>| user.as_compare().is_some_and(|compare| compare.right().is_zero());
    and.users().all(tests_zero) && and.ty().int_width().is_some() && lowering.fuses_mask_and_test(and)
}

fn is_constant_shift(value: Value<'_>) -> bool {
    let shift = value.as_binary_of(Opcode::LShr).or(value.as_binary_of(Opcode::AShr));
    shift.is_some_and(|shift| shift.right().as_unsigned().is_some())
}

fn is_mask_of_low_bits(value: Value<'_>) -> bool {
    value.as_unsigned().is_some_and(|mask| mask & mask.wrapping_add(1) == 0)
}
