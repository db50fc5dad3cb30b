//! Chooses the LLVM to build against, for the build scripts of the plugin and of the SPIR-V reader.

use std::env;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::{Command, exit};

const SUPPORTED: RangeInclusive<u32> = 19..=23;
/// Taken where it is installed and the user names none.
const PREFERRED: u32 = 22;
const ADVICE: &str = "On Debian or Ubuntu, run scripts/install-deps, or: apt-get install g++ llvm-22-dev libclang-22-dev. \
    For an LLVM elsewhere, set LLVM_CONFIG to its llvm-config.";

pub fn refuse(cause: &str) -> ! {
    let supported: Vec<_> = SUPPORTED.map(|major| format!("{major}.1")).collect();
    eprintln!("error: Ferrule needs one of LLVM {}, but {cause}.\n{ADVICE}", supported.join(", "));
    exit(1)
}

fn ask(llvm_config: &Path, question: &str) -> Option<String> {
    let output =
        Command::new(llvm_config).args(question.split(' ')).output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

pub struct Llvm {
    config: PathBuf,
    pub major: u32,
}

impl Llvm {
    /// The error says why Ferrule cannot be built against it.
    fn examine(config: PathBuf) -> Result<Self, String> {
        let version = ask(&config, "--version").ok_or_else(|| format!("{} cannot be run", config.display()))?;
        // A release's minor number is 1. With 0 it is a snapshot, which may be like either of its neighbours.
        let Some(major) = SUPPORTED.into_iter().find(|major| version.starts_with(&format!("{major}.1."))) else {
            return Err(format!("{} is version {version}", config.display()));
        };
        let llvm = Self { config, major };
        let headers = llvm.folder("--includedir");
        if !headers.join("llvm/IR/Value.h").exists() {
            return Err(format!("the headers of LLVM {version} are not in {}", headers.display()));
        }
        Ok(llvm)
    }

    /// An LLVM that the user names is the only candidate, so that a mistake is never papered over.
    fn choose() -> Self {
        let by_prefix = || env::var_os("LLVM_SYS_221_PREFIX").map(|prefix| Path::new(&prefix).join("bin/llvm-config"));
        if let Some(named) = env::var_os("LLVM_CONFIG").map(PathBuf::from).or_else(by_prefix) {
            return Self::examine(named).unwrap_or_else(|cause| refuse(&cause));
        }
        let names = SUPPORTED.map(|major| format!("llvm-config-{major}")).chain(["llvm-config".to_owned()]);
        let (mut usable, mut causes) = (Vec::new(), Vec::new());
        for name in names.map(PathBuf::from).filter(|name| ask(name, "--version").is_some()) {
            match Self::examine(name) {
                Ok(llvm) => usable.push(llvm),
                Err(cause) => causes.push(cause),
            }
        }
        if causes.is_empty() {
            causes.push("there is no llvm-config on the path".to_owned());
        }
        // Of equals this takes the first, which has the version in its name.
        let best = usable.into_iter().min_by_key(|llvm| (llvm.major != PREFERRED, std::cmp::Reverse(llvm.major)));
        best.unwrap_or_else(|| refuse(&causes.join(" and ")))
    }

    /// Also tells the crate of it: `cfg(llvm_since_21)` holds from 21 on, and `FERRULE_LLVM_MAJOR` is the number.
    pub fn find() -> Self {
        println!("cargo::rerun-if-env-changed=LLVM_CONFIG");
        println!("cargo::rerun-if-env-changed=LLVM_SYS_221_PREFIX");
        let llvm = Self::choose();
        for major in SUPPORTED {
            println!("cargo::rustc-check-cfg=cfg(llvm_since_{major})");
            if llvm.major >= major {
                println!("cargo::rustc-cfg=llvm_since_{major}");
            }
        }
        println!("cargo::rustc-env=FERRULE_LLVM_MAJOR={}", llvm.major);
        println!("cargo::rustc-link-search=native={}", llvm.folder("--libdir").display());
        llvm
    }

    /// `None` if `llvm-config` fails.
    pub fn answer(&self, question: &str) -> Option<String> {
        ask(&self.config, question)
    }

    pub fn folder(&self, question: &str) -> PathBuf {
        self.answer(question).unwrap_or_else(|| refuse("its llvm-config fails")).into()
    }

    /// A compiler for C++ that uses this LLVM.
    pub fn compiler(&self) -> cc::Build {
        let mut build = cc::Build::new();
        build.cpp(true).std("c++17").opt_level(2).debug(false).define("NDEBUG", None);
        build.flags(["-fno-rtti", "-fno-exceptions", "-fvisibility-inlines-hidden", "-isystem"]);
        build.flag(self.folder("--includedir"));
        build
    }
}
