//! What makes the passes a plugin: their table, their parameters, the default pipeline and the entries that LLVM calls.

#[allow(unsafe_code)]
mod ffi;
mod parameters;
mod pipeline;
mod table;
