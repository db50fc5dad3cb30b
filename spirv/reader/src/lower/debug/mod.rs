//! Debug information.
//!
//! Any error here makes the caller translate the module again without it. What is sound but has no place in LLVM, or
//! no use in a kernel, is left out on the spot.

mod descriptions;
mod expressions;
mod fields;
mod places;
mod types;
