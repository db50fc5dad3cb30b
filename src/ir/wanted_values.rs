//! What the printer of the value analysis needs.

use std::ffi::CStr;

use super::{Type, Value};
use crate::sys::*;

impl Value<'_> {
    /// LLVM's text of a constant, with its type. For a function or a variable, that is its whole definition.
    pub fn text(self) -> String {
        assert!(self.is_constant(), "LLVM would number the whole function");
        unsafe {
            let raw = LLVMPrintValueToString(self.raw());
            let text = CStr::from_ptr(raw).to_string_lossy().into_owned();
            LLVMDisposeMessage(raw);
            text
        }
    }
}

impl Type<'_> {
    pub fn is_void(self) -> bool {
        unsafe { LLVMGetTypeKind(self.raw()) == LLVMTypeKind::LLVMVoidTypeKind }
    }
}
