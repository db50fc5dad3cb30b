//! One folder a pass. Passes never import each other.

pub mod hexagon_sext;
pub mod hvx_align;
pub mod infer_as;
pub mod sccp;
pub mod sink;
pub mod sroa;
