//! Links LLVM, and compiles what its C API lacks.

#[path = "../find_llvm.rs"]
mod find_llvm;

fn main() {
    println!("cargo::rerun-if-changed=src/llvm/shim.cpp");
    let llvm = find_llvm::Llvm::find();
    llvm.compiler().file("src/llvm/shim.cpp").compile("ferrule_spirv_shim");
    println!("cargo::rustc-link-lib=dylib=LLVM-{}", llvm.major);
    println!("cargo::rustc-link-arg=-Wl,-rpath,{}", llvm.folder("--libdir").display());
}
