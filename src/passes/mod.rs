//! One folder a pass. Passes never import each other.

pub mod infer_as;
