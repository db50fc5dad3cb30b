//! What the pass knows of a function's loops and of its scalar arithmetic.
//!
//! LLVM's scalar evolution knows more, but for each loop it walks all the branches that lead there. This takes one pass
//! over the function. It holds until the control flow changes.

mod address;
mod body;
mod forms;
mod function;
mod guards;
mod loops;
mod remainder;
mod trips;

pub use address::{Address, FamilyId};
pub use body::Body;
pub use forms::{Sum, Variable};
pub use function::Outline;
pub use guards::Guards;
pub use loops::LoopId;
pub use remainder::known_remainder;
pub use trips::{Ending, Trips};
