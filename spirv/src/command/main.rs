//! The `ferrule-spirv` command. It must not use this package's library, which would bring in LLVM's shared one.

mod files;

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use ferrule_spirv_reader::arguments::{self, Arguments, Task, USAGE};
use ferrule_spirv_reader::{Error, LLVM_VERSION, specialization_constants, translate};

fn write(path: &Path, bytes: &[u8]) -> Result<(), String> {
    files::write(path, bytes).map_err(|error| format!("cannot write {}: {error}", path.display()))
}

/// In llvm-spirv's words, for the scripts that read them.
fn list_constants(bytes: &[u8]) -> Result<String, Error> {
    let constants = specialization_constants(bytes)?;
    let lines = constants
        .iter()
        .map(|(id, ty)| format!("Spec const id = {id}, size in bytes = {}, type = {ty}\n", ty.bits().div_ceil(8)));
    Ok(format!(
        "Number of scalar specialization constants in the module = {}\n{}",
        constants.len(),
        lines.collect::<String>()
    ))
}

fn run(Arguments { task, input, output, as_text, options }: Arguments) -> Result<(), String> {
    let stream = PathBuf::from("-");
    match task {
        Task::Help => {
            let help = format!("Translates a SPIR-V module of OpenCL kernels to LLVM {LLVM_VERSION} IR.\n\n{USAGE}");
            return write(&stream, help.as_bytes());
        }
        Task::Version => {
            let version = format!("ferrule-spirv {}, for LLVM {LLVM_VERSION}\n", env!("CARGO_PKG_VERSION"));
            return write(&stream, version.as_bytes());
        }
        _ if input.is_none() && std::io::stdin().is_terminal() => return Err("there is no input; see --help".into()),
        _ => {}
    }
    let input = input.unwrap_or(stream.clone());
    let name = if files::is_stream(&input) { "<stdin>".into() } else { input.to_string_lossy() };
    let bytes = files::read(&input).map_err(|error| format!("cannot read {name}: {error}"))?;
    if task == Task::ListConstants {
        return write(&stream, list_constants(&bytes).map_err(|error| format!("{name}: {error}"))?.as_bytes());
    }
    let output = output.unwrap_or_else(|| {
        if files::is_stream(&input) { stream } else { input.with_extension(if as_text { "ll" } else { "bc" }) }
    });
    if let Some(source) = options.libraries.iter().chain([&input]).find(|source| files::is_same_file(&output, source)) {
        return Err(format!("the output would replace the input {}", source.display()));
    }
    let translation = translate(&bytes, &options).map_err(|error| format!("{name}: {error}"))?;
    if files::is_stream(&output) && !as_text && std::io::stdout().is_terminal() {
        return Err("bitcode is not for a terminal; use -S or -o".into());
    }
    write(&output, &if as_text { translation.text().into_bytes() } else { translation.bitcode() })?;
    translation.warnings().iter().for_each(|warning| eprintln!("ferrule-spirv: warning: {name}: {warning}"));
    if options.target.is_some() || !options.libraries.is_empty() {
        let unresolved = translation.unresolved();
        if !unresolved.is_empty() {
            eprintln!(
                "ferrule-spirv: warning: {name}: these builtins and imports are unresolved:\n  {}",
                unresolved.join("\n  ")
            );
        }
    }
    // Freeing a large module takes a tenth of the whole time.
    std::mem::forget(translation);
    Ok(())
}

fn main() -> ExitCode {
    let mut words = std::env::args_os();
    // A runtime chooses the program that it runs as llvm-spirv, but not the options.
    let program = PathBuf::from(words.next().unwrap_or_default());
    let stands_in = program.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"llvm-spirv"));
    let implied = stands_in.then(|| "--images-as-pointers".into());
    match arguments::parse(implied.into_iter().chain(words)).and_then(run) {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("ferrule-spirv: error: {message}");
            ExitCode::FAILURE
        }
    }
}
