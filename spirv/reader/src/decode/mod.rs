//! Sorts a module's instructions into its sections, functions and blocks. There is no LLVM in here.

mod binary;
mod decorations;
mod extensions;
mod module;
mod reader;
mod specialization;

pub use binary::{Instruction, Operands, words};
pub use extensions::check_extensions;
pub use module::{Function, Module};
pub use specialization::specialization_constants;
