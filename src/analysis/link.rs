//! Whether a link will optimise a module again.

use crate::ir::{Arch, Editor, Module, Phase, host_has_option};

pub fn precedes_link<'ir>(module: Module<'ir>, editor: &Editor<'ir>) -> bool {
    let Some(phase) = editor.phase() else { return false };
    phase.precedes_link() || (phase == Phase::None && is_separate_hip(module))
}

/// With `-fgpu-rdc`, clang runs the pipeline that ends in code generation, though a full LTO link follows. Without
/// it, clang has the back end make every function internal.
fn is_separate_hip(module: Module<'_>) -> bool {
    module.arch() == Arch::Amdgpu
        && module.is_straight_from_source()
        && !host_has_option("amdgpu-internalize-symbols")
        && module.globals().any(|global| global.name().starts_with("__hip_cuid_"))
}
