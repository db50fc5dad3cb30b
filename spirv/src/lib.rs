//! Translates SPIR-V of the OpenCL Kernel flavour, versions 1.0 to 1.6, to the IR of LLVM 19 to 23.
//! The build chooses the LLVM: the one that `LLVM_CONFIG` names, or else 22, or else the newest that is installed.
//!
//! ```no_run
//! let mut options = ferrule_spirv::Options::default();
//! options.target = Some("amdgcn-amd-amdhsa".into());
//! let translation = ferrule_spirv::translate(&std::fs::read("kernel.spv")?, &options)?;
//! std::fs::write("kernel.bc", translation.bitcode())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[allow(unsafe_code)]
mod c_library;

pub use ferrule_spirv_reader::{
    Environment, Error, LLVM_VERSION, MAX_BYTES, Options, Scalar, ScalarType, Translation, specialization_constants,
    translate,
};
