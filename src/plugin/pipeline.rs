//! What loading the plugin adds to LLVM's default pipelines.
//!
//! The target is not known when a pipeline is built. Every pass is added, and returns at once on a target that it
//! does not suit.

use crate::ir::{LLVM_MAJOR, Phase};
use crate::passes::infer_as::assumptions;

const ACROSS_CALLS: &str = "ferrule-ipsccp<tidy>,ferrule-sroa<gpu-only>,ferrule-infer-as";
/// A link's optimiser would undo these.
const BEFORE_CODE_GENERATION: &str = "function(ferrule-hvx-align,ferrule-hexagon-sext)";

pub const KEEP_ASSUMPTIONS: &str = "ferrule-keep-assumptions";
pub const RELEASE_ASSUMPTIONS: &str = "ferrule-keep-assumptions<release>";

/// Whether those two go ahead of LLVM's late passes and after the appended ones. Before a link, LLVM drops nothing.
pub fn keeps_assumptions(chosen: Option<&str>, phase: Phase) -> bool {
    let reads_them = |passes: String| passes.split([',', '(', ')', '<']).any(|name| name == "ferrule-infer-as");
    assumptions::LLVM_DROPS_THEM && !phase.precedes_link() && appended(chosen, phase).is_some_and(reads_them)
}

/// What goes ahead of LLVM's unroller, if the appended passes align for HVX: that pass, with its own parameters.
pub fn reserving_loops(chosen: Option<&str>, phase: Phase) -> Option<String> {
    let passes = appended(chosen, phase)?;
    let mut named = passes.split([',', '(', ')']).map(|pass| pass.split_once('<').unwrap_or((pass, ">")));
    let (name, parameters) = named.find(|&(name, _)| name == "ferrule-hvx-align")?;
    Some(format!("function({name}<reserve;{parameters})"))
}

/// The pipeline to append, if any. `chosen` is the user's own, from `-ferrule-passes` or `FERRULE_PASSES`.
pub fn appended(chosen: Option<&str>, phase: Phase) -> Option<String> {
    let passes = match chosen.map(str::trim) {
        Some("none") => return None,
        None | Some("") if phase.precedes_link() => ACROSS_CALLS.to_owned(),
        None | Some("") => format!("{ACROSS_CALLS},{BEFORE_CODE_GENERATION}"),
        Some(chosen) => return Some(chosen.to_owned()),
    };
    // Removing a call may leave an internal function unused, at which AMDGPU's code generator crashes before 20. Only
    // in a full link does no pass come after ours to delete it.
    let must_tidy = LLVM_MAJOR < 20 && phase == Phase::FullLTOPostLink;
    Some(if must_tidy { passes + ",globaldce" } else { passes })
}
