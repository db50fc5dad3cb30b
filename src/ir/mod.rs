//! Safe handles on LLVM's own objects.
//!
//! A handle is a `Copy` pointer tied to `'ir`, one run of one pass. It cannot dangle, because the [`Editor`] frees
//! nothing until the run ends. Released LLVM has no assertions, so kinds, types and indices are checked here, and a
//! misuse panics.

mod analyses;
mod block;
mod block_numbers;
mod builder;
mod constant;
mod control_flow;
mod counter;
mod deferred;
mod delete;
mod editor;
mod evolution;
mod facts;
mod function;
mod global;
mod instruction;
mod layout;
mod lowering;
mod next;
mod numbering;
mod remarks;
mod replace;
mod retype;
mod target;
#[cfg(test)]
mod tests;
mod types;
mod value;
mod view;
mod wanted_spaces;

pub use crate::domain::int::Predicate;
pub use crate::sys::{
    FerruleArch as Arch, FerruleAttribute as Attribute, FerruleChange as Change, FerruleIntrinsic as Intrinsic,
    FerruleOpcode as Opcode, FerrulePhase as Phase, FerruleValueKind as ValueKind, LLVMAtomicRMWBinOp as Update,
};
pub use analyses::{AliasTags, Dominators};
pub use block::Block;
pub use block_numbers::{BlockMap, BlockNumbers};
pub use builder::Builder;
pub use counter::Counter;
pub use deferred::Deferred;
pub use editor::{Editor, Host, host_has_option};
pub use evolution::{Evolution, Scev, ScevView, TripCount};
pub use function::{Argument, Function, Module};
pub use global::Global;
pub use instruction::{AttributeSlot, Call, Inst};
pub use lowering::{Lowering, Machine};
pub use next::{GepFlags, GepOffset};
pub use numbering::Numbering;
pub use target::Target;
pub use types::Type;
pub use value::{Use, Value};
pub use view::*;

/// Declares a handle that is a [`Value`] of a known kind, and reads as its parent handle.
macro_rules! handle {
    ($(#[$doc:meta])* $name:ident: $parent:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        pub struct $name<'ir>(pub(in crate::ir) $parent<'ir>);

        impl<'ir> std::ops::Deref for $name<'ir> {
            type Target = $parent<'ir>;

            fn deref(&self) -> &$parent<'ir> {
                &self.0
            }
        }
    };
}
use handle;
