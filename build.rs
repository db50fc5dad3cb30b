//! Finds LLVM 22, compiles the C++ shim against it, and generates Rust bindings for `shim.h`.

use std::path::{Path, PathBuf};
use std::process::{Command, exit};
use std::{env, fs};

const RELEASE: &str = "22.1.";
const ADVICE: &str = "On Debian or Ubuntu, run scripts/install-deps, or: apt-get install g++ llvm-22-dev libclang-22-dev. \
    For an LLVM elsewhere, set LLVM_CONFIG to its llvm-config, or LLVM_SYS_221_PREFIX to its prefix.";

fn refuse(cause: &str) -> ! {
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

fn compile_shim(headers: &Path, out: &Path, llvm_tools: &Path) {
    let mut sources: Vec<_> = fs::read_dir("cpp_shim").unwrap().map(|entry| entry.unwrap().path()).collect();
    sources.retain(|path| path.extension().is_some_and(|extension| extension == "cpp"));
    sources.sort();
    cc::Build::new()
        .cpp(true)
        .std("c++17")
        .opt_level(2)
        .debug(false)
        .define("NDEBUG", None)
        .flags(["-fno-rtti", "-fno-exceptions", "-fvisibility-inlines-hidden"])
        // The shim asserts the offsets of private members.
        .flags(["-fno-access-control", "-isystem"])
        .flag(headers)
        .files(sources)
        .compile("ferrule_shim");
    // A host of another version lacks some of LLVM's data symbols. With weak references and lazy calls the
    // library still loads there, and gets to say why it refuses.
    let weakened = Command::new(llvm_tools.join("llvm-objcopy"))
        .args(["--wildcard", "--weaken-symbol=_Z*4llvm*"])
        .arg(out.join("libferrule_shim.a"))
        .status();
    if !weakened.is_ok_and(|status| status.success()) {
        refuse(&format!("llvm-objcopy in {} cannot be run", llvm_tools.display()));
    }
    println!("cargo::rustc-link-arg-cdylib=-Wl,-z,lazy");
}

fn generate_bindings(headers: &Path, out: &Path, libraries: &str) {
    if env::var_os("LIBCLANG_PATH").is_none() && Path::new(libraries).join("libclang.so").exists() {
        // SAFETY: no other thread is running.
        #[allow(unsafe_code)]
        unsafe {
            env::set_var("LIBCLANG_PATH", libraries)
        };
    }
    let builder = bindgen::builder()
        .header("cpp_shim/shim.h")
        .clang_arg(format!("-I{}", headers.display()))
        .allowlist_item("(ferrule|Ferrule|FERRULE).*")
        .blocklist_type("LLVM.*")
        .rustified_enum("Ferrule.*")
        .parse_callbacks(Box::new(ShortVariants));
    // bindgen panics where it finds no libclang.
    match std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| builder.generate())) {
        Ok(Ok(bindings)) => bindings.write_to_file(out.join("shim.rs")).unwrap(),
        Ok(Err(error)) => refuse(&format!("its libclang cannot read cpp_shim/shim.h: {error}")),
        Err(_) => refuse("its libclang is missing"),
    }
}

/// `FerruleOpcode_Add` in C is `FerruleOpcode::Add` in Rust.
#[derive(Debug)]
struct ShortVariants;

impl bindgen::callbacks::ParseCallbacks for ShortVariants {
    fn enum_variant_name(
        &self,
        _: Option<&str>,
        name: &str,
        _: bindgen::callbacks::EnumVariantValue,
    ) -> Option<String> {
        name.split_once('_').map(|(_, variant)| variant.to_owned())
    }
}

fn main() {
    println!("cargo::rerun-if-changed=cpp_shim");
    println!("cargo::rerun-if-env-changed=LLVM_CONFIG");
    println!("cargo::rerun-if-env-changed=LLVM_SYS_221_PREFIX");
    let llvm_config = find_llvm_config();
    let folder = |question| ask(&llvm_config, question).unwrap_or_else(|| refuse("its llvm-config fails"));
    let (headers, libraries) = (PathBuf::from(folder("--includedir")), folder("--libdir"));
    if !headers.join("llvm/IR/Value.h").exists() {
        refuse(&format!("its headers are not in {}", headers.display()));
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap());
    generate_bindings(&headers, &out, &libraries);
    compile_shim(&headers, &out, Path::new(&folder("--bindir")));
    // The plugin takes LLVM from its host. Only the unit tests link it.
    println!("cargo::rustc-link-search=native={libraries}");
}
