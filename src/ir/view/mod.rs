//! Instructions by kind, with a name for each operand.
//!
//! These files and `layout.rs` are the only ones that know where LLVM keeps which operand. A role such as `address`
//! gives the operand's value; `address_use` gives its place, to change it or to file something under it.

mod call;
mod control;
mod data;
mod intrinsics;
mod kinds;
mod memory;
mod roles;

pub use control::{Branch, IndirectBranch, Phi, Return, Switch};
pub use data::{
    Binary, Cast, Compare, ExtractLane, ExtractValue, FloatCompare, Freeze, Gep, InsertLane, InsertValue, Select,
    Shuffle,
};
pub use intrinsics::{Assumption, LaneMask, PointerMask, UnaryIntrinsic};
pub use kinds::{IntrinsicView, View};
pub use memory::{Access, Atomic, AtomicKind, Direction, Fill, Load, MaskedAccess, Store, Transfer};
