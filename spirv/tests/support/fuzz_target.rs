//! The target that `scripts/fuzz-spirv` builds.
#![no_main]

mod exercise;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(exercise::exercise(bytes)));
