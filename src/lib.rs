//! Ferrule, an LLVM pass plugin. `docs/architecture.md` describes the layers; imports point down this list.

mod plugin;

mod passes;

mod analysis;

#[allow(unsafe_code)]
mod ir;

mod domain;

#[allow(unsafe_code)]
mod sys;
