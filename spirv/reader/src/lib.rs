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

pub use error::Error;
pub use limits::MAX_BYTES;
pub use llvm::LLVM_VERSION;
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

/// Translates a module in either byte order.
pub fn translate(bytes: &[u8], options: &Options) -> Result<Translation, Error> {
    let words = decode::words(bytes)?;
    let source = decode::Module::read(&words)?;
    decode::check_extensions(&source, options)?;
    let target = target::Target::choose(options, source.pointer_bits)?;
    let mut module = llvm::Module::new(&target.machine);
    let names = lower::lower(&source, options, &target, &module)?;
    module.tidy();
    if let Err(invalid) = module.verify() {
        let error = Error::from(format!("the module is not valid: {}", invalid.cause));
        return Err(match invalid.function.and_then(|name| names.iter().position(|one| *one == name)) {
            Some(index) => source.functions[index].header.blame(error),
            None => error,
        });
    }
    let imports = module.unresolved();
    if !options.libraries.is_empty() {
        module.link(&options.libraries)?;
        module.verify().map_err(|invalid| format!("the linked module is not valid: {}", invalid.cause))?;
    }
    module.disown_c_library(&imports);
    module.keep_clear_of_runtime()?;
    module.set_cpu(&target.machine);
    let skipped = source.skipped_debug_instructions;
    let warning = (skipped > 0).then(|| format!("skipped {skipped} debug or non-semantic instructions"));
    Ok(Translation { module, warnings: warning.into_iter().collect() })
}

/// The id and type of each constant that [`Options::specializations`] can set, in the module's order.
pub fn specialization_constants(bytes: &[u8]) -> Result<Vec<(u32, ScalarType)>, Error> {
    decode::specialization_constants(&decode::Module::read(&decode::words(bytes)?)?)
}
