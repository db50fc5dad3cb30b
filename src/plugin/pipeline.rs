//! What loading the plugin adds to the end of LLVM's default pipelines.
//!
//! The target is not known when a pipeline is built. Every pass is added, and returns at once on a target that it
//! does not suit.

/// The pipeline to append, if any. `chosen` is the user's own, from `-ferrule-passes` or `FERRULE_PASSES`.
pub fn appended(chosen: Option<&str>, before_link: bool) -> Option<&str> {
    match chosen.map(str::trim) {
        Some("none") => None,
        // The other passes prepare for code generation, and a link's optimiser would undo them.
        None | Some("") if before_link => Some("ferrule-ipsccp,ferrule-infer-as"),
        None | Some("") => {
            Some("ferrule-ipsccp,ferrule-infer-as,function(ferrule-hvx-align,ferrule-hexagon-sext,ferrule-sink)")
        }
        chosen => chosen,
    }
}
