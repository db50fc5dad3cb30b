//! Safe construction of LLVM IR.
//!
//! Released LLVM has no assertions, and the input decides every type. So whatever could crash LLVM is checked here and
//! becomes an error; the verifier catches the rest. Handles borrow their [`Module`], which frees nothing until it is
//! borrowed mutably.

mod atomics;
mod builder;
mod callees;
pub mod debug;
mod enums;
mod global;
mod known_names;
mod link;
mod lists;
mod machine;
mod memory;
mod metadata;
mod module;
mod strings;
mod types;
mod value;
mod verify;
mod version;

pub use atomics::Synchronization;
pub use builder::{Block, Builder, FastMath};
pub use callees::Called;
pub use enums::{AtomicOperation, Convention, FloatPredicate, IntPredicate, Linkage, Opcode, Ordering};
pub use global::{Attribute, Function, Slot, Variable};
pub use machine::Machine;
pub use memory::{Access, Lifetime};
pub use metadata::{Metadata, Node};
pub use module::{Context, Module};
pub use types::Type;
pub use value::Value;
pub use version::{LLVM_VERSION, amdgpu, architecture, nvptx};
