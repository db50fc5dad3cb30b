//! Questions to the code generator's `TargetLowering`.

use std::cell::RefCell;
use std::marker::PhantomData;

use super::{Editor, Function, Inst, Module, Opcode, Type};
use crate::sys::*;

/// The code generators that one pass has made, by triple. Making one takes milliseconds, so they last as long as it.
#[derive(Default)]
pub struct Machines(RefCell<Vec<(String, *mut FerruleMachine)>>);

impl Drop for Machines {
    fn drop(&mut self) {
        self.0.get_mut().iter().for_each(|&(_, machine)| unsafe { ferrule_free_machine(machine) });
    }
}

#[derive(Clone, Copy)]
pub struct Lowering<'ir>(*const FerruleLowering, Module<'ir>, PhantomData<&'ir Machines>);

impl<'ir> Editor<'ir> {
    /// `None` where the module names no target that this LLVM generates code for.
    pub fn lowering(&self, function: Function<'ir>) -> Option<Lowering<'ir>> {
        let (module, mut machines) = (function.module(), self.machines.0.borrow_mut());
        let triple = unsafe { ferrule_triple(module.raw()).read() };
        let machine =
            machines.iter().find(|(known, _)| *known == triple).map(|&(_, machine)| machine).unwrap_or_else(|| {
                let machine = unsafe { ferrule_create_machine(module.raw()) };
                machines.push((triple, machine));
                machine
            });
        let raw = (!machine.is_null()).then(|| unsafe { ferrule_lowering(machine, function.raw()) })?;
        (!raw.is_null()).then_some(Lowering(raw, module, PhantomData))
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
        assert_eq!(mask.opcode(), Opcode::And);
        unsafe { ferrule_fuses_mask_and_test(self.0, mask.raw()) }
    }

    pub fn extracts_bit_fields(self) -> bool {
        unsafe { ferrule_extracts_bit_fields(self.0) }
    }
}
