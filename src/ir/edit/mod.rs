//! The editor's methods that change IR. Each checks its arguments, notes the change, and only then calls LLVM.

mod attributes;
mod builder;
mod calls;
mod control_flow;
mod deferred;
mod delete;
mod instructions;
mod replace;
mod retype;
mod symbols;

pub use builder::{Aligned, Builder};
