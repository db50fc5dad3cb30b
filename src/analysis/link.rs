//! Whether a link will optimise a module again.

use crate::ir::{Arch, Editor, Module, Phase, host_has_option};

pub fn precedes_link<'ir>(module: Module<'ir>, editor: &Editor<'ir>) -> bool {
    let Some(phase) = editor.phase() else { return false };
    phase.precedes_link() || (phase == Phase::None && is_linked_unannounced(module))
}

/// For some AMDGPU code, clang runs the pipeline that ends in code generation, though a full LTO link follows.
fn is_linked_unannounced(module: Module<'_>) -> bool {
    module.arch() == Arch::Amdgpu
        && (clang_writes_bitcode_for_a_link()
            || module.is_straight_from_source() && (module.has_flag("openmp-device") || is_separate_hip(module)))
}

/// Only clang's command line shows this of the new driver without `-fgpu-rdc`, and of `-save-temps`.
fn clang_writes_bitcode_for_a_link() -> bool {
    let is_given = |option: &str| std::env::args_os().any(|argument| argument == option);
    is_given("-cc1") && is_given("-emit-llvm-bc") && (is_given("--offload-new-driver") || is_given("-fgpu-rdc"))
}

/// Without `-fgpu-rdc`, clang has the back end make every function internal.
fn is_separate_hip(module: Module<'_>) -> bool {
    // Which of these clang writes depends on its version and its driver.
    let is_hip = module.has_flag("amdgpu_printf_kind")
        || module.globals().any(|global| global.name().starts_with("__hip_cuid_"));
    is_hip && !host_has_option("amdgpu-internalize-symbols")
}
