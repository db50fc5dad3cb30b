//! The command line. As in LLVM's tools, an option takes one dash or two, and its value follows `=` or a space.

use std::ffi::OsString;
use std::path::PathBuf;

use ferrule_spirv::{Environment, Options};

use crate::specialization;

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
  -r                        read SPIR-V, which is all that this command does
  --help, --version
";

#[derive(Default, PartialEq)]
pub enum Task {
    #[default]
    Translate,
    ListConstants,
    Help,
    Version,
}

#[derive(Default)]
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

pub fn parse(mut words: impl Iterator<Item = OsString>) -> Result<Arguments, String> {
    let (mut parsed, mut has_options) = (Arguments::default(), true);
    while let Some(word) = words.next() {
        if has_options && word == "--" {
            has_options = false;
            continue;
        }
        let Some(option) =
            word.to_str().and_then(|word| word.strip_prefix('-')).filter(|option| has_options && !option.is_empty())
        else {
            if let Some(first) = parsed.input.replace(PathBuf::from(&word)) {
                return Err(format!("there are two inputs, {} and {}", first.display(), word.display()));
            }
            continue;
        };
        let option = option.strip_prefix('-').unwrap_or(option);
        let (name, mut attached) =
            option.split_once('=').map_or((option, None), |(name, value)| (name, Some(value.into())));
        let mut value =
            || attached.take().or_else(|| words.next()).ok_or_else(|| format!("{} needs a value", word.display()));
        let text = |value: OsString| value.to_string_lossy().into_owned();
        let options = &mut parsed.options;
        match name {
            "r" => {}
            "S" => parsed.as_text = true,
            "h" | "help" => parsed.task = Task::Help,
            "version" => parsed.task = Task::Version,
            "spec-const-info" => parsed.task = Task::ListConstants,
            "o" => parsed.output = Some(value()?.into()),
            "link" => options.libraries.push(value()?.into()),
            "target" => options.target = Some(text(value()?)),
            "cpu" => options.cpu = Some(text(value()?)),
            "spirv-target-env" => options.environment = environment(&text(value()?))?,
            "spec-const" => {
                for setting in text(value()?).split_whitespace() {
                    let (id, scalar) = specialization::parse(setting)
                        .map_err(|cause| format!("--spec-const has '{setting}': {cause}"))?;
                    options.specializations.insert(id, scalar);
                }
            }
            "spirv-ext" => {
                for rule in text(value()?).split(',') {
                    options.extensions.push(extension_rule(rule)?);
                }
            }
            _ => return Err(format!("there is no option {}; --help lists them", word.display())),
        }
        if attached.is_some() {
            return Err(format!("the option {name} takes no value"));
        }
    }
    Ok(parsed)
}
