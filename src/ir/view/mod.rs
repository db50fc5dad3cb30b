//! Instructions by kind, with a name for each operand.
//!
//! These files, with `layout.rs`, say where each version of LLVM keeps which operand. A role such as `address`
//! gives the operand's value; `address_use` gives its place, to change it or to file something under it.

mod call;
mod control;
mod data;
mod fixed;
mod intrinsics;
mod kinds;
mod memory;
mod roles;

pub(super) use call::OPAQUE_COPY;
pub use control::{Branch, Phi, Return, Switch};
pub(super) use data::PREDICATES;
pub use data::{Binary, Cast, Compare, ExtractValue, Freeze, Gep, GepFlags, InsertLane, InsertValue, Select, Shuffle};
pub use intrinsics::{Assumption, PointerMask, UnaryIntrinsic};
pub use kinds::{IntrinsicView, View};
pub(super) use memory::masked_arguments;
pub use memory::{Access, Atomic, AtomicKind, Direction, Load, MaskedAccess, Store};
