//! Takes from bitcode libraries the definitions that a module needs.

use std::ffi::{CStr, c_void};
use std::path::{Path, PathBuf};

use llvm_sys::bit_reader::LLVMGetBitcodeModuleInContext2;
use llvm_sys::core::*;
use llvm_sys::linker::LLVMLinkModules2;
use llvm_sys::prelude::*;
use llvm_sys::target::LLVMGetModuleDataLayout;
use llvm_sys::{LLVMDiagnosticSeverity, LLVMVisibility};
use rustc_hash::FxHashSet;

use super::global::functions_of;
use super::value::wrap;
use super::{Linkage, Module, Slot, UNNAMED, Value, take_message};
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

/// Functions and variables.
pub(super) fn symbols<'m>(module: LLVMModuleRef) -> impl Iterator<Item = Value<'m>> {
    let present = |raw: LLVMValueRef| (!raw.is_null()).then(|| wrap(raw));
    let next = move |variable: &Value| present(unsafe { LLVMGetNextGlobal(variable.raw()) });
    let variables = std::iter::successors(present(unsafe { LLVMGetFirstGlobal(module) }), next);
    functions_of(module).map(|function| *function).chain(variables)
}

/// What a module defines for others.
fn exports<'m>(module: LLVMModuleRef) -> impl Iterator<Item = Value<'m>> {
    let is_list = |symbol: &Value| unsafe { LLVMGetLinkage(symbol.raw()) } == Linkage::LLVMAppendingLinkage;
    symbols(module).filter(move |symbol| symbol.is_defined() && !symbol.is_internal() && !is_list(symbol))
}

fn architecture(module: LLVMModuleRef) -> String {
    let triple = unsafe { CStr::from_ptr(LLVMGetTarget(module)) }.to_string_lossy();
    triple.split('-').next().unwrap_or_default().replace("spirv", "spir").replace("spir32", "spir")
}

impl Module {
    pub fn link(&mut self, libraries: &[PathBuf]) -> Result<()> {
        let own: FxHashSet<_> = exports(self.raw).map(Value::name).collect();
        // One library may need what an earlier one has.
        loop {
            let before = self.unresolved();
            for path in libraries {
                self.link_one(path).map_err(|error| error!("cannot link {}: {error}", path.display()))?;
            }
            if libraries.len() == 1 || self.unresolved() == before {
                break;
            }
        }
        for symbol in exports(self.raw).filter(|symbol| !own.contains(&symbol.name())) {
            unsafe {
                LLVMSetVisibility(symbol.raw(), LLVMVisibility::LLVMDefaultVisibility);
                llvm_sys::comdat::LLVMSetComdat(symbol.raw(), std::ptr::null_mut());
            }
            symbol.set_linkage(Linkage::LLVMInternalLinkage);
        }
        if architecture(self.raw).starts_with("nvptx") {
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

    fn link_one(&mut self, path: &Path) -> Result<()> {
        let bytes = std::fs::read(path).map_err(|error| error.to_string())?;
        let (mut first_error, mut library) = (None::<String>, std::ptr::null_mut());
        unsafe {
            LLVMContextSetDiagnosticHandler(self.context, Some(keep_error), (&raw mut first_error).cast());
            let buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(bytes.as_ptr().cast(), bytes.len(), UNNAMED);
            // The library owns the buffer if it loads, and the linker frees the library.
            let linked = if LLVMGetBitcodeModuleInContext2(self.context, buffer, &mut library) != 0 {
                LLVMDisposeMemoryBuffer(buffer);
                Ok(false)
            } else {
                let prepared = self.prepare(library).inspect_err(|_| LLVMDisposeModule(library));
                prepared.map(|()| LLVMLinkModules2(self.raw, library) == 0)
            };
            LLVMContextSetDiagnosticHandler(self.context, None, std::ptr::null_mut());
            ensure!(linked?, "it is not usable LLVM bitcode: {}", first_error.unwrap_or_default());
        }
        Ok(())
    }

    fn prepare(&self, library: LLVMModuleRef) -> Result<()> {
        let (ours, theirs) = (architecture(self.raw), architecture(library));
        ensure!(theirs.is_empty() || ours == theirs, "it is for {theirs}, and the module for {ours}");
        unsafe {
            LLVMSetTarget(library, LLVMGetTarget(self.raw));
            llvm_sys::target::LLVMSetModuleDataLayout(library, LLVMGetModuleDataLayout(self.raw));
        }
        for symbol in exports(library) {
            // The linker takes such a definition only where it is used.
            symbol.set_linkage(Linkage::LLVMLinkOnceODRLinkage);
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
