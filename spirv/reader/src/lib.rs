//! The SPIR-V reader behind the command, the Rust library and the C library of the package `ferrule-spirv`.

#[macro_use]
mod error;

pub mod arguments;
mod decode;
mod limits;
#[allow(unsafe_code)]
mod llvm;
mod lower;
mod mangle;
mod options;
mod target;

use std::ffi::c_void;

pub use error::Error;
pub use limits::MAX_BYTES;
pub use llvm::{Context, LLVM_VERSION};
use lower::DebugInformation;
pub use options::{Environment, Options, Scalar, ScalarType};

/// A module that has passed LLVM's verifier.
pub struct Translation {
    module: llvm::Module,
    warnings: Vec<String>,
}

impl Translation {
    pub fn bitcode(&self) -> Vec<u8> {
        self.module.bitcode()
    }

    pub fn text(&self) -> String {
        self.module.text()
    }

    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The functions and variables that the module uses and does not define.
    pub fn unresolved(&self) -> Vec<String> {
        self.module.unresolved()
    }
}

/// The module's own code, verified.
fn build(
    source: &decode::Module,
    options: &Options,
    target: &target::Target,
    context: Option<Context>,
    debug: DebugInformation,
) -> Result<llvm::Module, Error> {
    let mut module = llvm::Module::new(&target.machine, context);
    if debug == DebugInformation::Kept {
        module.descriptions = source.debug.descriptions.len();
    }
    let names = lower::lower(source, options, target, &module, debug)?;
    module.tidy();
    module.name_listed_symbols();
    let (function, error) = match (module.verify(), module.truncated_function()) {
        (Err(invalid), _) => (invalid.function, error!("the module is not valid: {}", invalid.cause)),
        (_, Some(function)) => (Some(function), error!("{}", lower::NARROW_ADDRESS)),
        _ => return Ok(module),
    };
    Err(match function.and_then(|name| names.iter().position(|one| *one == name)) {
        Some(index) => source.functions[index].header.blame(error),
        None => error,
    })
}

fn translate_with(bytes: &[u8], options: &Options, context: Option<Context>) -> Result<Translation, Error> {
    let words = decode::words(bytes)?;
    decode::check_extensions(&words, &options.extensions)?;
    let source = decode::Module::read(&words)?;
    let target = target::Target::choose(options, source.pointer_bits)?;
    let mut warnings = source.warnings();
    let mut module = match build(&source, options, &target, context, DebugInformation::Kept) {
        // If the module does without it, the debug information was at fault.
        Err(fault) if source.debug.is_present => {
            warnings.push(format!("the debug information is dropped: {fault}"));
            build(&source, options, &target, context, DebugInformation::Dropped)?
        }
        outcome => outcome?,
    };
    let imports = module.unresolved();
    if !options.libraries.is_empty() {
        module.link(&options.libraries)?;
        module.verify().map_err(|invalid| format!("the linked module is not valid: {}", invalid.cause))?;
    }
    module.disown_c_library(&imports);
    module.keep_clear_of_runtime()?;
    module.set_cpu(&target.machine);
    Ok(Translation { module, warnings })
}

/// Translates a module in either byte order.
pub fn translate(bytes: &[u8], options: &Options) -> Result<Translation, Error> {
    translate_with(bytes, options, None)
}

/// Gives an `LLVMModuleRef` that the caller owns, and the warnings.
pub fn translate_in(context: Context, bytes: &[u8], options: &Options) -> Result<(*mut c_void, Vec<String>), Error> {
    if !options.libraries.is_empty() {
        // Linking takes over a context's diagnostics, so it stays out of the caller's.
        let Translation { module, warnings } = translate(bytes, options)?;
        return Ok((module.copy_into(context)?, warnings));
    }
    let Translation { module, warnings } = translate_with(bytes, options, Some(context))?;
    Ok((module.release(), warnings))
}

/// The id and type of each constant that [`Options::specializations`] can set, in the module's order.
pub fn specialization_constants(bytes: &[u8]) -> Result<Vec<(u32, ScalarType)>, Error> {
    let words = decode::words(bytes)?;
    let by_extension = |error| decode::check_extensions(&words, &[]).err().unwrap_or(error);
    decode::specialization_constants(&decode::Module::read(&words).map_err(by_extension)?)
}
