//! Takes from bitcode libraries the definitions that a module needs.

use std::ffi::{CStr, c_void};
use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use llvm_sys::bit_reader::LLVMGetBitcodeModuleInContext2;
use llvm_sys::core::*;
use llvm_sys::linker::LLVMLinkModules2;
use llvm_sys::prelude::*;
use llvm_sys::target::LLVMGetModuleDataLayout;
use llvm_sys::{LLVMDiagnosticSeverity, LLVMVisibility};
use rustc_hash::FxHashSet;

use super::enums::Linkage;
use super::global::{Slot, walk};
use super::module::Module;
use super::strings::{UNNAMED, take_message};
use super::types;
use super::value::Value;
use super::version;
use crate::error::Result;

/// Without a handler, LLVM ends the process at an error.
extern "C" fn keep_error(diagnostic: LLVMDiagnosticInfoRef, first_error: *mut c_void) {
    unsafe {
        if matches!(LLVMGetDiagInfoSeverity(diagnostic), LLVMDiagnosticSeverity::LLVMDSError) {
            let first_error = &mut *first_error.cast::<Option<String>>();
            *first_error = first_error.take().or(take_message(LLVMGetDiagInfoDescription(diagnostic)));
        }
    }
}

/// While it lives, the first error in a context goes to a variable.
struct ErrorCatcher<'e>(LLVMContextRef, PhantomData<&'e mut Option<String>>);

impl<'e> ErrorCatcher<'e> {
    fn install(context: LLVMContextRef, first_error: &'e mut Option<String>) -> Self {
        unsafe { LLVMContextSetDiagnosticHandler(context, Some(keep_error), std::ptr::from_mut(first_error).cast()) };
        Self(context, PhantomData)
    }
}

impl Drop for ErrorCatcher<'_> {
    fn drop(&mut self) {
        unsafe { LLVMContextSetDiagnosticHandler(self.0, None, std::ptr::null_mut()) };
    }
}

/// Functions, variables and aliases.
fn symbols<'m>(module: LLVMModuleRef) -> impl Iterator<Item = Value<'m>> {
    let variables = walk(unsafe { LLVMGetFirstGlobal(module) }, LLVMGetNextGlobal);
    let aliases = walk(unsafe { LLVMGetFirstGlobalAlias(module) }, LLVMGetNextGlobalAlias);
    walk(unsafe { LLVMGetFirstFunction(module) }, LLVMGetNextFunction).chain(variables).chain(aliases)
}

/// A module that the linker has not taken over yet.
struct Library(LLVMModuleRef);

impl Drop for Library {
    fn drop(&mut self) {
        unsafe { LLVMDisposeModule(self.0) };
    }
}

impl Library {
    /// Where both define a symbol, the destination's stays.
    fn link_into(self, destination: LLVMModuleRef, linkage: Linkage) -> bool {
        let source = std::mem::ManuallyDrop::new(self).0;
        exports(source).for_each(|symbol| symbol.set_linkage(linkage));
        unsafe { LLVMLinkModules2(destination, source) == 0 }
    }
}

fn internalize(symbol: Value) {
    unsafe {
        LLVMSetVisibility(symbol.raw(), LLVMVisibility::LLVMDefaultVisibility);
        if !LLVMIsAGlobalObject(symbol.raw()).is_null() {
            llvm_sys::comdat::LLVMSetComdat(symbol.raw(), std::ptr::null_mut());
        }
    }
    symbol.set_linkage(Linkage::LLVMInternalLinkage);
}

/// What a module defines for others.
fn exports<'m>(module: LLVMModuleRef) -> impl Iterator<Item = Value<'m>> {
    let is_list = |symbol: &Value| unsafe { LLVMGetLinkage(symbol.raw()) } == Linkage::LLVMAppendingLinkage;
    symbols(module).filter(move |symbol| symbol.is_defined() && !symbol.is_internal() && !is_list(symbol))
}

/// A function that is not there to be overridden.
fn is_firm(symbol: &Value) -> bool {
    symbol.as_function().is_some() && unsafe { LLVMGetLinkage(symbol.raw()) } != Linkage::LLVMWeakAnyLinkage
}

pub(super) fn architecture(module: LLVMModuleRef) -> String {
    let triple = unsafe { CStr::from_ptr(LLVMGetTarget(module)) }.to_string_lossy();
    version::architecture(&triple).replace("spirv", "spir").replace("spir32", "spir")
}

impl Module {
    pub fn unresolved(&self) -> Vec<String> {
        // On a GPU, an array of no length in local memory is the part whose size the launch chooses.
        let is_dynamic_local = |symbol: &Value| {
            let contents = types::wrap(unsafe { LLVMGlobalGetValueType(symbol.raw()) });
            symbol.ty() == self.pointer(3) && !contents.is_struct() && contents.part_count() == Some(0)
        };
        let needed = symbols(self.raw).filter(|symbol| !symbol.is_defined() && symbol.is_used());
        let needed = needed.filter(|symbol| !is_dynamic_local(symbol));
        needed.map(Value::name).filter(|name| !name.starts_with("llvm.")).collect()
    }

    /// The context must be the module's own. A caller's could not get its handler of diagnostics back as it was, since
    /// LLVM does not tell whether that respects the filters.
    pub fn link(&mut self, libraries: &[PathBuf]) -> Result<()> {
        assert!(self.owns_context);
        let own: FxHashSet<_> = exports(self.raw).map(Value::name).collect();
        let mut first_error = None::<String>;
        let catcher = ErrorCatcher::install(self.context, &mut first_error);
        let linked = self.link_all(libraries, &own);
        drop(catcher);
        linked.map_err(|error| first_error.map_or_else(|| error!("{error}"), |cause| error!("{error}: {cause}")))?;
        for symbol in exports(self.raw).filter(|symbol| !own.contains(&symbol.name())) {
            internalize(symbol);
        }
        if self.is_nvptx {
            // A library's PTX version may be too old for the CPU.
            let key = "target-features";
            for function in self.functions() {
                unsafe {
                    LLVMRemoveStringAttributeAtIndex(
                        function.raw(),
                        Slot::Function.raw(),
                        key.as_ptr().cast(),
                        key.len() as u32,
                    )
                };
            }
        }
        Ok(())
    }

    /// The libraries are merged first, since each may need any other.
    fn link_all(&self, paths: &[PathBuf], own: &FxHashSet<String>) -> Result<()> {
        let (mut merged, mut defined_twice) = (None::<Library>, FxHashSet::default());
        for path in paths {
            let library = self.load(path).map_err(|error| error!("cannot link {}: {error}", path.display()))?;
            defined_twice.extend(exports(library.0).filter(is_firm).map(Value::name).filter(|name| own.contains(name)));
            let Some(merged) = &merged else {
                merged = Some(library);
                continue;
            };
            ensure!(library.link_into(merged.0, Linkage::LLVMWeakODRLinkage), "cannot link {}", path.display());
        }
        merged.map_or(Ok(()), |merged| self.take_from(merged, &defined_twice))
    }

    /// No export of the module stands in for a library's own function, or for one that it wants of C's library.
    fn take_from(&self, library: Library, defined_twice: &FxHashSet<String>) -> Result<()> {
        let is_export = |symbol: &Value| symbol.is_defined() && !symbol.is_internal();
        let like_c: Vec<_> =
            self.symbols_named_like_c_library().into_iter().filter(is_export).map(Value::name).collect();
        // Only linking tells whether the functions that are taken need it.
        let marked = |name: &str| format!("{name}.of.c");
        for symbol in symbols(library.0) {
            let name = symbol.name();
            if defined_twice.contains(&name) {
                internalize(symbol);
            } else if !symbol.is_defined() && like_c.contains(&name) {
                symbol.rename(&marked(&name));
            }
        }
        // The linker takes a definition of this linkage only where it is used.
        ensure!(library.link_into(self.raw, Linkage::LLVMLinkOnceODRLinkage), "cannot link the libraries");
        if let Some(name) = like_c.iter().find(|name| self.symbol(&marked(name)).is_some()) {
            bail!("a library calls C's {name}, but the module exports that name");
        }
        Ok(())
    }

    /// Reads a body only when it is needed.
    fn load(&self, path: &Path) -> Result<Library> {
        let (bytes, mut raw) = (std::fs::read(path).map_err(|error| error.to_string())?, std::ptr::null_mut());
        let library = unsafe {
            let buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(bytes.as_ptr().cast(), bytes.len(), UNNAMED);
            // The library owns the buffer only if it loads.
            if LLVMGetBitcodeModuleInContext2(self.context, buffer, &mut raw) != 0 {
                LLVMDisposeMemoryBuffer(buffer);
                bail!("it is not usable LLVM bitcode");
            }
            Library(raw)
        };
        self.prepare(library.0).map(|()| library)
    }

    fn prepare(&self, library: LLVMModuleRef) -> Result<()> {
        let (ours, theirs) = (architecture(self.raw), architecture(library));
        ensure!(theirs.is_empty() || ours == theirs, "it is for {theirs}, and the module for {ours}");
        unsafe {
            LLVMSetTarget(library, LLVMGetTarget(self.raw));
            llvm_sys::target::LLVMSetModuleDataLayout(library, LLVMGetModuleDataLayout(self.raw));
        }
        for symbol in exports(library) {
            let declared = self.symbol(&symbol.name()).filter(|ours| !ours.is_defined()).and_then(Value::as_function);
            if let (Some(ours), Some(theirs)) = (declared, symbol.as_function()) {
                // Structs of two modules are different types until they are linked.
                let (wanted, found) = (ours.signature().to_string(), theirs.signature().to_string());
                let agrees = wanted == found || wanted.contains('%') && found.contains('%');
                ensure!(agrees, "its {} has the type {found}, and not {wanted}", ours.name());
                ensure!(ours.convention() == theirs.convention(), "its {} has another calling convention", ours.name());
            }
        }
        Ok(())
    }
}
