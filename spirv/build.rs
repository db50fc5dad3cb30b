//! Links LLVM: its shared library into the libraries, whose callers have it too, and its static ones into the command.

#[expect(dead_code, reason = "there is no C++ in this package")]
#[path = "../find_llvm.rs"]
mod find_llvm;

use find_llvm::Llvm;

/// Loading the shared library takes longer than reading most modules does. `None` where the static libraries are not
/// installed, and before 22, where the reader needs whole code generators for their data layouts.
fn static_libraries(llvm: &Llvm) -> Option<String> {
    let built = llvm.answer("--targets-built").filter(|_| llvm.major >= 22)?;
    let mut question = "--link-static --libs --system-libs analysis bitreader bitwriter core linker target".to_owned();
    for target in built.split(' ').filter(|target| ["AArch64", "AMDGPU", "NVPTX", "X86"].contains(target)) {
        question += &format!(" {target}desc {target}info");
    }
    llvm.answer(&question)
}

/// Of the system's libraries, the reader reaches only those that compress. Their development files may be absent.
fn linker_argument(library: &str) -> Option<&str> {
    match library {
        "-lz" => Some("-l:libz.so.1"),
        _ if library.contains("zstd") => Some("-l:libzstd.so.1"),
        _ => library.starts_with("-lLLVM").then_some(library),
    }
}

fn main() {
    let llvm = Llvm::find();
    // The shared library has no soname, so a program asks for the name that it was linked with, plain or versioned.
    println!("cargo::rustc-link-lib=dylib=LLVM-{}", llvm.major);
    println!("cargo::rustc-link-arg=-Wl,-rpath,{}", llvm.folder("--libdir").display());
    let libraries = static_libraries(&llvm).unwrap_or_else(|| format!("-lLLVM-{}", llvm.major));
    // The linker has already passed the C++ and C libraries by the time that it gets to these.
    for argument in libraries.split_whitespace().filter_map(linker_argument).chain(["-lstdc++", "-lm", "-lc"]) {
        println!("cargo::rustc-link-arg-bins={argument}");
    }
}
