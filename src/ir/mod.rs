//! Safe handles on LLVM's own objects: the one boundary between the passes and LLVM.
//!
//! Released LLVM has no assertions, so every method here checks what LLVM would crash on: a wrong kind or type, an
//! erased instruction, a function without a body, a value of another function. A misuse panics, and says which.
//! Whether an edit leaves valid IR, with every value defined before its use, is still the caller's to see to.

mod block;
mod block_numbers;
mod constant;
mod counter;
mod edit;
mod editor;
mod function;
mod global;
mod handles;
mod instruction;
mod layout;
mod numbering;
mod probe;
mod query;
mod remarks;
#[cfg(test)]
mod tests;
mod types;
mod value;
mod view;

pub use crate::domain::int::Predicate;
pub use crate::sys::{
    FerruleArch as Arch, FerruleAttribute as Attribute, FerruleChange as Change, FerruleIntrinsic as Intrinsic,
    FerrulePhase as Phase, LLVM_VERSION_MAJOR as LLVM_MAJOR,
};
pub use block_numbers::{BlockMap, BlockNumbers};
pub use counter::Counter;
pub use edit::{Aligned, Builder};
pub use editor::{Deferred, Editor, Host, Machine, host_has_option};
pub use handles::{Argument, AttributeSlot, Block, Call, Function, Global, Inst, Module, Type, Use, Value};
pub use layout::{Opcode, ValueKind};
pub use numbering::Numbering;
pub use probe::check_host_layout;
pub use query::*;
pub use view::*;
