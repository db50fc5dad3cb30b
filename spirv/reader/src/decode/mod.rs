//! Sorts a module's instructions into its sections, functions and blocks. There is no LLVM in here.

mod binary;
mod debug;
mod decorations;
mod extensions;
mod module;
mod reader;
mod specialization;
mod wrappers;

pub use binary::{Instruction, Operands, words};
pub use debug::{DebugInstruction, DebugOp, Dialect};
pub use decorations::List;
pub use extensions::check_extensions;
pub use module::{Function, Module};
pub use specialization::specialization_constants;
