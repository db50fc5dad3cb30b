//! Compiles what LLVM's C API lacks.

#[path = "../../find_llvm.rs"]
mod find_llvm;

fn main() {
    println!("cargo::rerun-if-changed=src/llvm/shim.cpp");
    let llvm = find_llvm::Llvm::find();
    llvm.compiler().file("src/llvm/shim.cpp").compile("ferrule_spirv_shim");
    // Only this package's own tests get these.
    println!("cargo::rustc-link-arg=-lLLVM-{}", llvm.major);
    println!("cargo::rustc-link-arg=-Wl,-rpath,{}", llvm.folder("--libdir").display());
}
