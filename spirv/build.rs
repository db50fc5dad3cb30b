//! Links LLVM 22, and compiles the queries that its C API lacks.

#[path = "../find_llvm.rs"]
mod find_llvm;

fn main() {
    println!("cargo::rerun-if-changed=src/llvm/machine.cpp");
    let llvm = find_llvm::Llvm::find();
    llvm.compiler().file("src/llvm/machine.cpp").compile("ferrule_machine");
    println!("cargo::rustc-link-lib=dylib=LLVM-22");
    println!("cargo::rustc-link-arg=-Wl,-rpath,{}", llvm.folder("--libdir").display());
}
