//! Views that address-space inference needs.

use super::{Inst, IntrinsicView, Opcode, Transfer, Use};

impl<'ir> Inst<'ir> {
    #[inline]
    pub fn as_transfer(self) -> Option<Transfer<'ir>> {
        match self.as_call()?.intrinsic_view() {
            IntrinsicView::Transfer(transfer) => Some(transfer),
            _ => None,
        }
    }

    /// The pointers that the result is based on, for a GEP, a cast, a phi, a select, an operation on lanes or an
    /// `llvm.ptrmask`.
    #[inline]
    pub fn base_uses(self) -> impl Iterator<Item = Use<'ir>> + use<'ir> {
        let positions = match self.opcode() {
            Opcode::PHI => 0..self.operand_count(),
            Opcode::Select => 1..3,
            Opcode::InsertElement | Opcode::ShuffleVector => 0..2,
            _ => 0..1,
        };
        positions.map(move |position| self.use_at(position))
    }
}
