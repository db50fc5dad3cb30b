//! Raw bindings, made by bindgen from `cpp_shim/shim.h` and the C API of the LLVM that Ferrule is built for.

pub use generated::*;

#[allow(dead_code, non_camel_case_types, non_snake_case, non_upper_case_globals, clippy::all)]
mod generated {
    include!(concat!(env!("OUT_DIR"), "/shim.rs"));
}

// The plugin takes LLVM's symbols from its host; a test executable has no host.
#[cfg(test)]
include!(concat!(env!("OUT_DIR"), "/link.rs"));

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
