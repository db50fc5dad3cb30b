//! Global variables.

use std::ffi::CStr;

use super::{Editor, Module, Type, Value, ValueKind, handle};
use crate::sys::*;

handle!(Global: Value);

impl<'ir> Module<'ir> {
    pub fn globals(self) -> impl Iterator<Item = Global<'ir>> + use<'ir> {
        let wrap = |raw| unsafe { Value::from_nullable(raw) }.map(Global);
        std::iter::successors(wrap(unsafe { LLVMGetFirstGlobal(self.raw()) }), move |global| {
            wrap(unsafe { LLVMGetNextGlobal(global.raw()) })
        })
    }
}

impl<'ir> Value<'ir> {
    pub fn as_global(self) -> Option<Global<'ir>> {
        (self.kind() == ValueKind::GlobalVariable).then_some(Global(self))
    }
}

impl<'ir> Editor<'ir> {
    /// The variable of that name that all modules share. It is defined, as zeros, if this one does not have it yet.
    pub fn shared_variable(&mut self, module: Module<'ir>, ty: Type<'ir>, name: &CStr) -> Global<'ir> {
        assert!(ty.bits().is_some());
        self.note_module_edit();
        unsafe {
            let mut variable = LLVMGetNamedGlobal(module.raw(), name.as_ptr());
            if variable.is_null() {
                variable = LLVMAddGlobal(module.raw(), ty.raw(), name.as_ptr());
                LLVMSetInitializer(variable, LLVMConstNull(ty.raw()));
                LLVMSetLinkage(variable, LLVMLinkage::LLVMCommonLinkage);
            }
            Global(Value::from_raw(variable))
        }
    }
}

impl<'ir> Global<'ir> {
    /// For a variable that states no alignment: the least that its type allows.
    pub fn implicit_alignment(self) -> Option<u64> {
        unsafe {
            let (ty, layout) =
                (LLVMGlobalGetValueType(self.raw()), LLVMGetModuleDataLayout(LLVMGetGlobalParent(self.raw())));
            (LLVMGetAlignment(self.raw()) == 0 && LLVMTypeIsSized(ty) != 0)
                .then(|| LLVMABIAlignmentOfType(layout, ty).into())
        }
    }

    /// The value that it certainly starts with, whatever the linker or the host does.
    pub fn initial_value(self) -> Option<Value<'ir>> {
        unsafe {
            ferrule_has_definitive_initializer(self.raw()).then(|| Value::from_raw(LLVMGetInitializer(self.raw())))
        }
    }
}
