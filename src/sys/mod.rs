//! Raw bindings: LLVM's C API from llvm-sys, and `cpp_shim/shim.h` from bindgen.

pub use llvm_sys::core::*;
pub use llvm_sys::error::*;
pub use llvm_sys::prelude::*;
pub use llvm_sys::target::*;
pub use llvm_sys::*;
pub use shim::*;

#[allow(dead_code, non_camel_case_types, non_upper_case_globals, clippy::all)]
mod shim {
    use llvm_sys::error::LLVMErrorRef;
    use llvm_sys::prelude::*;
    include!(concat!(env!("OUT_DIR"), "/shim.rs"));
}

// The plugin takes LLVM's symbols from its host; a test executable has no host.
#[cfg(test)]
#[link(name = "LLVM-22")]
unsafe extern "C" {}

impl FerruleText {
    pub fn new(text: &str) -> Self {
        Self { data: text.as_ptr().cast(), length: text.len() }
    }

    /// # Safety
    /// The bytes must be readable.
    pub unsafe fn read(self) -> String {
        if self.length == 0 {
            return String::new();
        }
        String::from_utf8_lossy(unsafe { std::slice::from_raw_parts(self.data.cast(), self.length) }).into_owned()
    }
}
