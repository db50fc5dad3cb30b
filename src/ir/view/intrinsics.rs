//! Intrinsics that access no memory.

use super::data::Binary;
use super::roles::view;
use crate::ir::handles::{Call, Inst};
use crate::sys::FerruleIntrinsic as Intrinsic;

view!(
    /// `llvm.assume`.
    Assumption: Call { condition = 0; }
);
view!(
    /// `llvm.ptrmask`.
    PointerMask: Call { pointer, pointer_use = 0; mask, mask_use = 1; }
);
view!(
    /// `llvm.get.active.lane.mask`: lane `i` is set if `first + i < end`.
    LaneMask: Call { first = 0; end = 1; }
);
view!(
    /// `abs`, `ctlz`, `cttz` or `ctpop`.
    UnaryIntrinsic: Call { source, source_use = 0; }
);

impl UnaryIntrinsic<'_> {
    /// Whether `abs` gives poison for the least integer, or a count of zeros for zero.
    pub fn has_poison_case(self) -> bool {
        self.intrinsic() != Intrinsic::Ctpop && !self.operand_at(1).is_zero()
    }
}

impl<'ir> Inst<'ir> {
    /// A minimum, a maximum, or arithmetic that saturates or reports overflow.
    pub fn as_binary_intrinsic(self) -> Option<Binary<'ir>> {
        self.intrinsic().is_binary().then_some(Binary(*self))
    }

    pub fn as_pointer_mask(self) -> Option<PointerMask<'ir>> {
        (self.intrinsic() == Intrinsic::PtrMask).then_some(PointerMask(Call(self)))
    }
}

impl Intrinsic {
    pub(super) fn is_binary(self) -> bool {
        use Intrinsic::*;
        matches!(self, UMin | UMax | SMin | SMax | UAddSat | USubSat | SAddSat | SSubSat)
            || matches!(self, UAddOverflow | USubOverflow | UMulOverflow | SAddOverflow | SSubOverflow | SMulOverflow)
    }
}
