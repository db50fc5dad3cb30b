//! What holds for all the functions of one run.

use crate::analysis::link::precedes_link;
use crate::ir::{Arch, Attribute, Editor, Function, Module, Phase};

#[derive(Clone, Copy)]
pub struct Mode {
    /// The flat space, if the user has named one.
    pub flat: Option<u32>,
    pub sanitizer_moves_lds: bool,
    pub is_before_link: bool,
    /// The function pass tells LLVM nothing new, and so leaves to it what it finds by itself.
    pub hides_traps: bool,
    /// Whether the rule of [sealed launches](super::launch) is used.
    pub infers_loaded_pointers: bool,
}

impl Mode {
    pub fn of_module<'ir>(module: Module<'ir>, flat: Option<u32>, editor: &Editor<'ir>) -> Self {
        Self {
            flat,
            sanitizer_moves_lds: sanitizer_moves_lds(module, module.functions()),
            is_before_link: precedes_link(module, editor),
            hides_traps: true,
            infers_loaded_pointers: true,
        }
    }

    /// For a function pass, which may not look at the rest of the module.
    pub fn of_function<'ir>(function: Function<'ir>, flat: Option<u32>, editor: &Editor<'ir>) -> Self {
        Self {
            flat,
            sanitizer_moves_lds: sanitizer_moves_lds(function.module(), std::iter::once(function)),
            is_before_link: editor.phase().is_some_and(Phase::precedes_link),
            hides_traps: false,
            infers_loaded_pointers: false,
        }
    }
}

/// On AMDGPU, AddressSanitizer moves LDS to global memory. Its own pass may or may not have run yet. It leaves a flag;
/// before that there are only attributes.
fn sanitizer_moves_lds<'ir>(module: Module<'ir>, mut functions: impl Iterator<Item = Function<'ir>>) -> bool {
    module.arch() == Arch::Amdgpu
        && (module.has_flag("nosanitize_address") || functions.any(|function| function.is(Attribute::SanitizeAddress)))
}
