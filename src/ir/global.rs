//! Global variables.

use super::handles::{Global, Module, Type, Value};
use crate::sys::*;

impl<'ir> Module<'ir> {
    pub fn globals(self) -> impl Iterator<Item = Global<'ir>> + use<'ir> {
        let wrap = |raw| unsafe { Value::from_nullable(raw) }.map(Global);
        std::iter::successors(wrap(unsafe { LLVMGetFirstGlobal(self.raw()) }), move |global| {
            wrap(unsafe { LLVMGetNextGlobal(global.raw()) })
        })
    }
}

impl<'ir> Global<'ir> {
    /// The type of what it holds.
    pub fn value_type(self) -> Type<'ir> {
        unsafe { Type::from_raw(LLVMGlobalGetValueType(self.raw())) }
    }

    /// For a variable that states no alignment: the least that its type allows.
    pub fn implicit_alignment(self) -> Option<u64> {
        let ty = self.value_type().raw();
        unsafe {
            let layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(self.raw()));
            let is_implicit = LLVMGetAlignment(self.raw()) == 0 && LLVMTypeIsSized(ty) != 0;
            is_implicit.then(|| LLVMABIAlignmentOfType(layout, ty).into())
        }
    }

    /// What a load at that offset gives, if the variable is constant and the bytes can be read as that type.
    pub fn constant_at(self, offset: u64, ty: Type<'ir>) -> Option<Value<'ir>> {
        assert!(ty.is_pointer(), "not a pointer");
        let bytes = self.constant_value()?;
        unsafe {
            Value::from_nullable(ferrule_fold_load(bytes.raw(), ty.raw(), offset, LLVMGetGlobalParent(self.raw())))
        }
    }

    /// The value that it certainly has for good.
    pub fn constant_value(self) -> Option<Value<'ir>> {
        self.initial_value().filter(|_| unsafe { LLVMIsGlobalConstant(self.raw()) } != 0)
    }

    /// The value that it certainly starts with, whatever the linker or the host does.
    pub fn initial_value(self) -> Option<Value<'ir>> {
        unsafe {
            ferrule_has_definitive_initializer(self.raw()).then(|| Value::from_raw(LLVMGetInitializer(self.raw())))
        }
    }
}
