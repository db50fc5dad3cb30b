//! Strings on their way to and from LLVM.

use std::ffi::{CStr, CString, c_char};

use llvm_sys::core::LLVMDisposeMessage;

pub(super) const UNNAMED: *const c_char = c"".as_ptr();

/// The text up to its first NUL.
pub(super) fn c_string(text: &str) -> CString {
    CString::new(text.split('\0').next().unwrap_or_default()).unwrap_or_default()
}

/// # Safety
/// `message` is null, or a string from LLVM that the caller owns.
pub(super) unsafe fn take_message(message: *mut c_char) -> Option<String> {
    (!message.is_null()).then(|| unsafe {
        let text = CStr::from_ptr(message).to_string_lossy().into_owned();
        LLVMDisposeMessage(message);
        text
    })
}
