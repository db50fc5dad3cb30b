//! New functions and variables, and their linkage.

use std::ffi::CStr;

use crate::ir::editor::Editor;
use crate::ir::handles::{Function, Global, Module, Type, Value};
use crate::sys::{FerruleChange as Change, *};

/// A function with such a name is an intrinsic, whose signature LLVM takes for granted.
pub fn check_name(name: &[u8]) {
    assert!(!name.starts_with(b"llvm."), "the name is not ours");
}

impl<'ir> Editor<'ir> {
    /// An internal copy of the function, with its own debug subprogram. Instructions keep their order.
    pub fn copy_function(&mut self, function: Function<'ir>, name: &str) -> Function<'ir> {
        function.expect_body();
        check_name(name.as_bytes());
        let copy = unsafe { Function::from_raw(ferrule_copy_function(function.raw())) };
        self.rename(copy, name);
        copy
    }

    /// It becomes internal, since other modules know it by its old name.
    pub fn rename(&mut self, function: Function<'ir>, name: &str) {
        check_name(name.as_bytes());
        self.make_internal(function);
        unsafe { LLVMSetValueName2(function.raw(), name.as_ptr().cast(), name.len()) };
    }

    pub fn make_internal(&mut self, function: Function<'ir>) {
        function.expect_body();
        self.note(function, Change::Instructions);
        unsafe {
            LLVMSetComdat(function.raw(), std::ptr::null_mut());
            LLVMSetLinkage(function.raw(), LLVMLinkage::LLVMInternalLinkage);
            LLVMSetDLLStorageClass(function.raw(), LLVMDLLStorageClass::LLVMDefaultStorageClass);
        }
    }

    /// The variable of that name that all modules share. It is defined, as zeros, if this one does not have it yet.
    pub fn shared_variable(&mut self, module: Module<'ir>, ty: Type<'ir>, name: &CStr) -> Global<'ir> {
        assert!(ty.bits().is_some(), "not a number");
        check_name(name.to_bytes());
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
