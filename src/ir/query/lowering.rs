//! Questions to the code generator's `TargetLowering`.

use crate::ir::editor::{Editor, Machine};
use crate::ir::handles::{Function, Inst, Module, Type};
use crate::ir::layout::Opcode;
use crate::sys::*;

#[derive(Clone, Copy)]
pub struct Lowering<'ir>(*const FerruleLowering, Module<'ir>);

impl<'ir> Editor<'ir> {
    /// `None` where the host generates no code.
    pub fn lowering(&self, function: Function<'ir>) -> Option<Lowering<'ir>> {
        function.expect_body();
        let Machine(machine) = self.host.machine;
        if machine.is_null() {
            return None;
        }
        let raw = unsafe { ferrule_lowering(machine, function.raw()) };
        (!raw.is_null()).then_some(Lowering(raw, function.module()))
    }
}

impl<'ir> Lowering<'ir> {
    /// For numbers, pointers and vectors of them.
    pub fn machine_type(self, ty: Type<'ir>) -> Option<FerruleMachineType> {
        // Some targets have no type at all for pointers of other widths.
        let pointer_fits =
            ty.address_space().is_some_and(|space| matches!(self.1.pointer_width(space), 8 | 16 | 32 | 64));
        (pointer_fits || ty.scalar().bits().is_some())
            .then(|| unsafe { ferrule_machine_type(self.0, self.1.raw(), ty.raw()) })
    }

    pub fn is_free_space_cast(self, from: u32, to: u32) -> bool {
        unsafe { ferrule_is_free_space_cast(self.0, from, to) }
    }

    pub fn is_free_truncation(self, from: Type<'ir>, to: Type<'ir>) -> bool {
        from.int_width() > to.int_width()
            && to.int_width().is_some()
            && unsafe { ferrule_is_free_truncation(self.0, from.raw(), to.raw()) }
    }

    pub fn uses_soft_float(self) -> bool {
        unsafe { ferrule_uses_soft_float(self.0) }
    }

    pub fn fuses_mask_and_test(self, mask: Inst<'ir>) -> bool {
        assert!(mask.opcode() == Opcode::And, "not a mask");
        unsafe { ferrule_fuses_mask_and_test(self.0, mask.live()) }
    }

    pub fn extracts_bit_fields(self) -> bool {
        unsafe { ferrule_extracts_bit_fields(self.0) }
    }
}
