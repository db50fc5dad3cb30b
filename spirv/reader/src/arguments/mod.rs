//! The command line. As in LLVM's tools, an option takes one dash or two, and its value follows `=` or a space.

mod specialization;

use std::ffi::OsString;
use std::path::PathBuf;

use lexopt::Arg::{Long, Short, Value};
use lexopt::Parser;

use crate::options::{Environment, Options};

pub const USAGE: &str = "\
Usage: ferrule-spirv [OPTIONS] [INPUT.spv]

INPUT or OUTPUT may be -, the standard stream. Without -o, the output is INPUT with the extension .bc or .ll.

  -o OUTPUT                 where to write
  -S                        write text, not bitcode
  --target=TRIPLE           make IR for amdgcn, nvptx64, x86_64 or aarch64; 'host' is this machine
  --cpu=CPU                 the target's processor, such as gfx90a or sm_80
  --link FILE.bc            take the builtins that are needed from a library; may be repeated
  --spirv-target-env=ENV    how builtins are spelled: CL1.2 (the default), CL2.0 or SPV-IR
  --spec-const='ID:TYPE:VALUE ...'
                            set specialization constants; TYPE is i1, i8, i16, i32, i64, f16, f32 or f64
  --spec-const-info         list the specialization constants, and translate nothing
  --spirv-ext=+NAME,-NAME   allow or forbid extensions; NAME may be 'all'
  --images-as-pointers      with OpenCL C's builtins, make images and their like pointers, as llvm-spirv does;
                            implied if this program's name starts with llvm-spirv
  -r                        accepted, as llvm-spirv's
  --help, --version

llvm-spirv's options for writing SPIR-V, such as --spirv-max-version, are accepted and have no effect.
";

/// Options of llvm-spirv that runtimes pass in both directions. They concern writing, or ask for what is done anyway.
const FLAGS_OF_LLVM_SPIRV: &[&str] = &[
    "preserve-ocl-kernel-arg-type-metadata-through-string",
    "spirv-allow-extra-diexpressions",
    "spirv-allow-unknown-intrinsics",
    "spirv-gen-kernel-arg-name-md",
    "spirv-lower-const-expr",
    "spirv-mem2reg",
    "spirv-preserve-auxdata",
    "spirv-replace-fmuladd-with-ocl-mad",
];
const SETTINGS_OF_LLVM_SPIRV: &[&str] =
    &["spirv-debug-info-version", "spirv-ext-inst", "spirv-fp-contract", "spirv-max-version"];

#[derive(Debug, Default, PartialEq)]
pub enum Task {
    #[default]
    Translate,
    ListConstants,
    Help,
    Version,
}

#[derive(Debug, Default)]
pub struct Arguments {
    pub task: Task,
    pub input: Option<PathBuf>,
    pub output: Option<PathBuf>,
    pub as_text: bool,
    pub options: Options,
}

fn environment(name: &str) -> Result<Environment, String> {
    match name {
        "CL1.2" => Ok(Environment::OpenCl12),
        "CL2.0" => Ok(Environment::OpenCl20),
        "SPV-IR" => Ok(Environment::SpirvFriendly),
        _ => Err(format!("--spirv-target-env is '{name}', and not CL1.2, CL2.0 or SPV-IR")),
    }
}

fn extension_rule(text: &str) -> Result<(String, bool), String> {
    match text.split_at_checked(1) {
        Some((sign @ ("+" | "-"), name)) if name == "all" || name.starts_with("SPV_") => {
            Ok((name.to_owned(), sign == "+"))
        }
        _ => Err(format!("--spirv-ext has '{text}', and not +NAME or -NAME, where NAME is 'all' or starts with SPV_")),
    }
}

/// An option, with the words that follow it.
struct Given<'p> {
    dashes: &'static str,
    name: String,
    /// What follows `=`.
    attached: Option<OsString>,
    rest: &'p mut Parser,
}

impl<'p> Given<'p> {
    fn long(name: String, rest: &'p mut Parser) -> Self {
        Self { dashes: "--", name, attached: rest.optional_value(), rest }
    }

    /// lexopt takes `-cpu=x` for the letter `c` and the value `pu=x`, so the word is read again with two dashes.
    fn short(letter: char, rest: &'p mut Parser) -> Self {
        let mut word = OsString::from(format!("--{letter}"));
        word.extend(rest.optional_value());
        let mut again = Parser::from_args([word]);
        let name = if let Ok(Some(Long(name))) = again.next() { name.to_owned() } else { letter.to_string() };
        Self { dashes: "-", name, attached: again.optional_value(), rest }
    }

    fn value(&mut self) -> Result<OsString, String> {
        match self.attached.take() {
            Some(value) => Ok(value),
            None => self.rest.value().map_err(|_| format!("{}{} needs a value", self.dashes, self.name)),
        }
    }

    fn text(&mut self) -> Result<String, String> {
        Ok(self.value()?.to_string_lossy().into_owned())
    }
}

impl Arguments {
    fn set_input(&mut self, path: PathBuf) -> Result<(), String> {
        if let Some(first) = &self.input {
            return Err(format!("there are two inputs, {} and {}", first.display(), path.display()));
        }
        self.input = Some(path);
        Ok(())
    }

    fn apply(&mut self, mut given: Given) -> Result<(), String> {
        let options = &mut self.options;
        match given.name.as_str() {
            "r" => {}
            "images-as-pointers" => options.has_images_as_pointers = true,
            "S" => self.as_text = true,
            "h" | "help" => self.task = Task::Help,
            "version" => self.task = Task::Version,
            "spec-const-info" => self.task = Task::ListConstants,
            "o" => self.output = Some(given.value()?.into()),
            "link" => options.libraries.push(given.value()?.into()),
            "target" => options.target = Some(given.text()?),
            "cpu" => options.cpu = Some(given.text()?),
            "spirv-target-env" => options.environment = environment(&given.text()?)?,
            "spec-const" => {
                for setting in given.text()?.split_whitespace() {
                    let (id, scalar) = specialization::parse(setting)
                        .map_err(|cause| format!("--spec-const has '{setting}': {cause}"))?;
                    options.specializations.insert(id, scalar);
                }
            }
            "spirv-ext" => {
                for rule in given.text()?.split(',').filter(|rule| !rule.is_empty()) {
                    options.extensions.push(extension_rule(rule)?);
                }
            }
            "opaque-pointers" | "emit-opaque-pointers" => {
                if given.attached.take().is_some_and(|value| value != "1" && value != "true") {
                    return Err(format!("--{} cannot be turned off: LLVM has no other pointers", given.name));
                }
            }
            "spirv-builtin-format" => {
                if given.text()? != "function" {
                    return Err("--spirv-builtin-format can only be 'function': builtin variables become calls".into());
                }
            }
            name if FLAGS_OF_LLVM_SPIRV.contains(&name) => given.attached = None,
            name if SETTINGS_OF_LLVM_SPIRV.contains(&name) => _ = given.value()?,
            name => return Err(format!("there is no option {}{name}; --help lists them", given.dashes)),
        }
        if given.attached.is_some() {
            return Err(format!("the option {} takes no value", given.name));
        }
        Ok(())
    }
}

pub fn parse(words: impl IntoIterator<Item: Into<OsString>>) -> Result<Arguments, String> {
    let mut parser = Parser::from_args(words);
    // The `=` of `-o=x` must stay in the word that is read again.
    parser.set_short_equals(false);
    let mut parsed = Arguments::default();
    while let Some(argument) = parser.next().map_err(|error| error.to_string())? {
        match argument {
            Value(path) => parsed.set_input(path.into())?,
            Long(name) => parsed.apply(Given::long(name.to_owned(), &mut parser))?,
            Short(letter) => parsed.apply(Given::short(letter, &mut parser))?,
        }
    }
    Ok(parsed)
}

#[cfg(test)]
mod tests {
    use std::os::unix::ffi::OsStringExt;

    use super::*;

    fn parsed(line: &str) -> Result<Arguments, String> {
        parse(line.split(' '))
    }

    #[test]
    fn a_value_follows_one_dash_or_two_and_a_space_or_an_equals_sign() {
        for (name, value, wanted) in [
            ("o", "-a=b", r#"output: Some("-a=b")"#),
            ("o", "-", r#"output: Some("-")"#),
            ("o", "--", r#"output: Some("--")"#),
            ("link", "-cpu", r#"libraries: ["-cpu"]"#),
            ("target", "host", r#"target: Some("host")"#),
            ("cpu", "=", r#"cpu: Some("=")"#),
            ("cpu", "", r#"cpu: Some("")"#),
            ("spirv-target-env", "SPV-IR", "environment: SpirvFriendly"),
            ("spec-const", "7:i8:-1", "{7: Scalar { ty: Int(8), bits: 255 }}"),
            ("spirv-ext", "-all,+SPV_a", r#"[("all", false), ("SPV_a", true)]"#),
        ] {
            for (dashes, separator) in [("-", "="), ("-", " "), ("--", "="), ("--", " ")] {
                let line = format!("{dashes}{name}{separator}{value} in");
                let found = format!("{:?}", parsed(&line).unwrap());
                assert!(found.contains(wanted) && found.contains(r#"input: Some("in")"#), "{line}: {found}");
            }
        }
    }

    #[test]
    fn a_flag_takes_one_dash_or_two_and_no_value() {
        for (name, wanted) in [
            ("r", "task: Translate"),
            ("S", "as_text: true"),
            ("h", "task: Help"),
            ("help", "task: Help"),
            ("version", "task: Version"),
            ("spec-const-info", "task: ListConstants"),
        ] {
            for flag in [format!("-{name}"), format!("--{name}")] {
                assert!(format!("{:?}", parsed(&flag).unwrap()).contains(wanted), "{flag}");
                assert_eq!(parsed(&format!("{flag}=1")).unwrap_err(), format!("the option {name} takes no value"));
            }
        }
    }

    #[test]
    fn any_name_can_be_a_file() {
        assert_eq!(parsed("-").unwrap().input, Some("-".into()));
        assert_eq!(parsed("-- -S").unwrap().input, Some("-S".into()));
        let odd = OsString::from_vec(vec![0xff]);
        let found = parse([odd.clone(), "-o".into(), odd.clone()]).unwrap();
        assert_eq!((found.input, found.output), (Some(odd.clone().into()), Some(odd.into())));
    }

    #[test]
    fn an_error_names_the_word() {
        for (line, wanted) in [
            ("a b", "there are two inputs, a and b"),
            ("-o", "-o needs a value"),
            ("--cpu", "--cpu needs a value"),
            ("-Sr", "there is no option -Sr; --help lists them"),
            ("---S", "there is no option ---S; --help lists them"),
        ] {
            assert_eq!(parsed(line).unwrap_err(), wanted);
        }
    }
}
