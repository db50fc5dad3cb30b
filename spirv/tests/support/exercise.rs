//! What the fuzzer and the mutation test do with an input.

use ferrule_spirv::{Environment, Options, specialization_constants, translate};

/// Gives the error, if there is one. The last word of the header, which means nothing, picks the options.
pub fn exercise(bytes: &[u8]) -> Option<String> {
    let choice = usize::from(bytes.get(16).copied().unwrap_or(0));
    let mut options = Options::default();
    options.target = [None, Some("amdgcn-amd-amdhsa"), Some("nvptx64"), Some("x86_64"), Some("aarch64"), None]
        [choice % 6]
        .map(String::from);
    options.environment = [Environment::OpenCl12, Environment::OpenCl20, Environment::SpirvFriendly][choice / 6 % 3];
    _ = specialization_constants(bytes);
    match translate(bytes, &options) {
        Ok(translation) => {
            assert!(translation.bitcode().starts_with(b"BC"));
            None
        }
        Err(error) => Some(error.to_string()),
    }
}
