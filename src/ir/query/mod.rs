//! Questions to LLVM's analyses and to the target, and what the IR states.

mod analyses;
mod evolution;
mod folding;
mod lowering;
mod sizes;
mod stated;
mod target;

pub use analyses::{AliasTags, Dominators, Unrolling};
pub use evolution::ScevView;
pub use lowering::Lowering;
pub use target::{RegisterClass, Target};
