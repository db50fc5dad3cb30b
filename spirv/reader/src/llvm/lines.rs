//! Debug information that holds only line tables.

use std::marker::PhantomData;
use std::ptr::null_mut;

use llvm_sys::LLVMModuleFlagBehavior::LLVMModuleFlagBehaviorWarning;
use llvm_sys::core::*;
use llvm_sys::debuginfo::*;
use llvm_sys::prelude::*;

use super::builder::Builder;
use super::global::Function;
use super::module::Module;
use super::strings::UNNAMED;

/// Complete once it is dropped.
pub struct LineTables<'m> {
    raw: LLVMDIBuilderRef,
    module: &'m Module,
}

/// A function, or the part of one that comes from another file.
#[derive(Clone, Copy)]
pub struct LineScope<'m>(LLVMMetadataRef, PhantomData<&'m Module>);

impl Drop for LineTables<'_> {
    fn drop(&mut self) {
        unsafe {
            LLVMDIBuilderFinalize(self.raw);
            LLVMDisposeDIBuilder(self.raw);
        }
    }
}

impl<'m> LineTables<'m> {
    pub fn new(module: &'m Module, main_file: &str) -> Self {
        let tables = Self { raw: unsafe { LLVMCreateDIBuilder(module.raw) }, module };
        let (producer, flag) = ("ferrule-spirv", "Debug Info Version");
        let (language, kind) = (
            LLVMDWARFSourceLanguage::LLVMDWARFSourceLanguageOpenCL,
            LLVMDWARFEmissionKind::LLVMDWARFEmissionKindLineTablesOnly,
        );
        unsafe {
            let (file, by) = (tables.file(main_file), producer.as_ptr().cast());
            LLVMDIBuilderCreateCompileUnit(
                tables.raw,
                language,
                file,
                by,
                producer.len(),
                0,
                UNNAMED,
                0,
                0,
                UNNAMED,
                0,
                kind,
                0,
                0,
                0,
                UNNAMED,
                0,
                UNNAMED,
                0,
            );
            let version = LLVMValueAsMetadata(LLVMConstInt(module.int(32).0, LLVMDebugMetadataVersion().into(), 0));
            LLVMAddModuleFlag(module.raw, LLVMModuleFlagBehaviorWarning, flag.as_ptr().cast(), flag.len(), version);
        }
        tables
    }

    fn file(&self, path: &str) -> LLVMMetadataRef {
        // The verifier wants a name.
        let path = if path.is_empty() { "<unknown>" } else { path };
        unsafe { LLVMDIBuilderCreateFile(self.raw, path.as_ptr().cast(), path.len(), UNNAMED, 0) }
    }

    pub fn describe(&self, function: Function<'m>, path: &str, line: u32) -> LineScope<'m> {
        let (file, name, is_local) = (self.file(path), function.name(), function.is_internal().into());
        unsafe {
            let (ty, start) =
                (LLVMDIBuilderCreateSubroutineType(self.raw, file, null_mut(), 0, 0), name.as_ptr().cast());
            let scope = LLVMDIBuilderCreateFunction(
                self.raw,
                file,
                start,
                name.len(),
                UNNAMED,
                0,
                file,
                line,
                ty,
                is_local,
                1,
                line,
                0,
                0,
            );
            LLVMSetSubprogram(function.raw(), scope);
            LineScope(scope, PhantomData)
        }
    }

    pub fn in_file(&self, function: LineScope<'m>, path: &str) -> LineScope<'m> {
        LineScope(unsafe { LLVMDIBuilderCreateLexicalBlockFile(self.raw, function.0, self.file(path), 0) }, PhantomData)
    }

    /// For the instructions that follow. Line 0 is no line.
    pub fn locate(&self, builder: &Builder<'m>, scope: LineScope<'m>, line: u32, column: u32) {
        unsafe {
            let location = LLVMDIBuilderCreateDebugLocation(self.module.context, line, column, scope.0, null_mut());
            LLVMSetCurrentDebugLocation2(builder.raw, location);
        }
    }
}
