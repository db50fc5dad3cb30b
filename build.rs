//! Compiles the C++ shim, and generates Rust bindings for `shim.h`.

mod find_llvm;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use find_llvm::{Llvm, refuse};

fn compile_shim(llvm: &Llvm, out: &Path) {
    let mut sources: Vec<_> = fs::read_dir("cpp_shim").unwrap().map(|entry| entry.unwrap().path()).collect();
    sources.retain(|path| path.extension().is_some_and(|extension| extension == "cpp"));
    sources.sort();
    // The shim reads a few private members, such as the pass builder's target machine.
    llvm.compiler().flag("-fno-access-control").files(sources).compile("ferrule_shim");
    let llvm_tools = llvm.folder("--bindir");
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

fn generate_bindings(llvm: &Llvm, out: &Path) {
    let (headers, libraries) = (llvm.folder("--includedir"), llvm.folder("--libdir"));
    if env::var_os("LIBCLANG_PATH").is_none() && libraries.join("libclang.so").exists() {
        // SAFETY: no other thread is running.
        #[allow(unsafe_code)]
        unsafe {
            env::set_var("LIBCLANG_PATH", libraries)
        };
    }
    let builder = bindgen::builder()
        .header("cpp_shim/shim.h")
        // The unit tests parse IR, verify it, and make a target.
        .clang_args(["IRReader", "Analysis", "TargetMachine"].map(|header| format!("-includellvm-c/{header}.h")))
        .clang_arg(format!("-I{}", headers.display()))
        .allowlist_item("(ferrule|Ferrule|FERRULE|LLVM).*")
        .rustified_enum("(Ferrule|LLVM).*")
        .generate_comments(false)
        .layout_tests(false)
        .parse_callbacks(Box::new(ShortVariants));
    // bindgen panics where it finds no libclang.
    match std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| builder.generate())) {
        Ok(Ok(bindings)) => bindings.write_to_file(out.join("shim.rs")).unwrap(),
        Ok(Err(error)) => refuse(&format!("its libclang cannot read cpp_shim/shim.h: {error}")),
        Err(_) => refuse("its libclang is missing"),
    }
}

/// Only the unit tests link LLVM. Cargo lets them find libraries that lie in its own folder, hence the symbolic link.
fn link_unit_tests(llvm: &Llvm, out: &Path) {
    let libraries = out.join("libraries");
    // An earlier build may have left one.
    _ = fs::remove_file(&libraries);
    std::os::unix::fs::symlink(llvm.folder("--libdir"), &libraries).unwrap();
    println!("cargo::rustc-link-search=native={}", libraries.display());
    fs::write(out.join("link.rs"), format!("#[link(name = \"LLVM-{}\")] unsafe extern \"C\" {{}}", llvm.major))
        .unwrap();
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
        name.strip_prefix("Ferrule")?.split_once('_').map(|(_, variant)| variant.to_owned())
    }
}

fn main() {
    println!("cargo::rerun-if-changed=cpp_shim");
    let (llvm, out) = (Llvm::find(), PathBuf::from(env::var_os("OUT_DIR").unwrap()));
    generate_bindings(&llvm, &out);
    compile_shim(&llvm, &out);
    link_unit_tests(&llvm, &out);
}
