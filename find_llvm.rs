//! Finds LLVM 22, for the build scripts of the plugin and of the SPIR-V reader.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, exit};

const RELEASE: &str = "22.1.";
const ADVICE: &str = "On Debian or Ubuntu, run scripts/install-deps, or: apt-get install g++ llvm-22-dev libclang-22-dev. \
    For an LLVM elsewhere, set LLVM_CONFIG to its llvm-config, or LLVM_SYS_221_PREFIX to its prefix.";

pub fn refuse(cause: &str) -> ! {
    eprintln!("error: Ferrule needs LLVM {RELEASE}x, but {cause}.\n{ADVICE}");
    exit(1)
}

fn ask(llvm_config: &Path, question: &str) -> Option<String> {
    let output = Command::new(llvm_config).arg(question).output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// An LLVM that the user names is the only candidate, so that a mistake is never papered over.
fn find_llvm_config() -> PathBuf {
    let named = env::var_os("LLVM_CONFIG")
        .map(PathBuf::from)
        .or_else(|| env::var_os("LLVM_SYS_221_PREFIX").map(|prefix| Path::new(&prefix).join("bin/llvm-config")));
    let candidates = named.map_or_else(|| vec!["llvm-config-22".into(), "llvm-config".into()], |path| vec![path]);
    let mut findings = Vec::new();
    for candidate in candidates {
        match ask(&candidate, "--version") {
            Some(version) if version.starts_with(RELEASE) => return candidate,
            Some(version) => findings.push(format!("{} is version {version}", candidate.display())),
            None => findings.push(format!("{} cannot be run", candidate.display())),
        }
    }
    refuse(&findings.join(" and "))
}

pub struct Llvm(PathBuf);

impl Llvm {
    pub fn find() -> Self {
        println!("cargo::rerun-if-env-changed=LLVM_CONFIG");
        println!("cargo::rerun-if-env-changed=LLVM_SYS_221_PREFIX");
        let llvm = Self(find_llvm_config());
        let headers = llvm.folder("--includedir");
        if !headers.join("llvm/IR/Value.h").exists() {
            refuse(&format!("its headers are not in {}", headers.display()));
        }
        println!("cargo::rustc-link-search=native={}", llvm.folder("--libdir").display());
        llvm
    }

    pub fn folder(&self, question: &str) -> PathBuf {
        ask(&self.0, question).unwrap_or_else(|| refuse("its llvm-config fails")).into()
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
