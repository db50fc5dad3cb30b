//! One folder a pass. Passes never import each other.

pub mod hvx_align;
pub mod infer_as;
