//! Units, files, functions, blocks and variables.

use std::ptr::null_mut;

use llvm_sys::LLVMModuleFlagBehavior::LLVMModuleFlagBehaviorWarning;
use llvm_sys::core::*;
use llvm_sys::debuginfo::LLVMDWARFEmissionKind::*;
use llvm_sys::debuginfo::LLVMDWARFSourceLanguage::*;
use llvm_sys::debuginfo::*;
use llvm_sys::prelude::*;

use super::nodes::*;
use crate::llvm::global::Function;
use crate::llvm::module::Module;
use crate::llvm::strings::UNNAMED;
use crate::llvm::value::Value;

unsafe extern "C" {
    fn ferrule_subprogram(
        builder: LLVMDIBuilderRef,
        scope: LLVMMetadataRef,
        name: LLVMMetadataRef,
        symbol: LLVMMetadataRef,
        file: LLVMMetadataRef,
        line: u32,
        signature: LLVMMetadataRef,
        body_line: u32,
        flags: LLVMDIFlags,
        is_local: bool,
        is_definition: bool,
        is_optimized: bool,
        declaration: LLVMMetadataRef,
    ) -> LLVMMetadataRef;
}

#[derive(Clone, Copy)]
pub enum Language {
    OpenCl,
    Cxx,
}

#[derive(Clone, Copy)]
pub enum Detail {
    Lines,
    Full { dwarf_version: u32 },
}

pub struct FunctionDescription<'m, 's> {
    pub symbol: &'s str,
    pub signature: Signature<'m>,
    pub is_local: bool,
    pub is_optimized: bool,
    /// Only a definition has one.
    pub body_line: Option<u32>,
    pub declaration: Option<Subprogram<'m>>,
}

fn make_file<'m>(builder: LLVMDIBuilderRef, path: &str) -> File<'m> {
    // The verifier wants a name.
    let path = if path.is_empty() { "<unknown>" } else { path };
    File::wrap(unsafe { LLVMDIBuilderCreateFile(builder, start(path), path.len(), UNNAMED, 0) })
}

impl Module {
    fn set_flag_once(&self, name: &str, number: u32) {
        unsafe {
            if LLVMGetModuleFlag(self.raw, start(name), name.len()).is_null() {
                LLVMAddModuleFlag(
                    self.raw,
                    LLVMModuleFlagBehaviorWarning,
                    start(name),
                    name.len(),
                    self.number(number).0,
                );
            }
        }
    }
}

impl<'m> Subprogram<'m> {
    /// Makes a definition that of a function.
    pub fn attach_to(self, function: Function<'m>) {
        unsafe { LLVMSetSubprogram(function.raw(), self.0) };
    }

    /// The verifier rejects this where it is only a declaration.
    pub fn body(self) -> LocalScope<'m> {
        LocalScope::wrap(self.0)
    }
}

impl<'m> Unit<'m> {
    pub fn new(module: &'m Module, path: &str, language: Language, detail: Detail) -> Self {
        let (raw, by) = (unsafe { LLVMCreateDIBuilder(module.raw) }, "ferrule-spirv");
        let language = match language {
            Language::OpenCl => LLVMDWARFSourceLanguageOpenCL,
            Language::Cxx => LLVMDWARFSourceLanguageC_plus_plus_14,
        };
        module.set_flag_once("Debug Info Version", unsafe { LLVMDebugMetadataVersion() });
        let kind = match detail {
            Detail::Lines => LLVMDWARFEmissionKindLineTablesOnly,
            Detail::Full { dwarf_version } => {
                module.set_flag_once("Dwarf Version", dwarf_version);
                LLVMDWARFEmissionKindFull
            }
        };
        let (file, none) = (make_file(raw, path), UNNAMED);
        #[rustfmt::skip]
        let unit = unsafe {
            LLVMDIBuilderCreateCompileUnit(
                raw, language, file.0, start(by), by.len(), 0, none, 0, 0, none, 0, kind, 0, 0, 0, none, 0, none, 0,
            )
        };
        Self { raw, module, scope: Scope::wrap(unit), file }
    }

    pub fn file_at(&self, path: &str) -> File<'m> {
        make_file(self.raw, path)
    }

    pub fn namespace(&self, parent: Scope<'m>, name: &str, is_inline: bool) -> Scope<'m> {
        Scope::wrap(unsafe {
            LLVMDIBuilderCreateNameSpace(self.raw, parent.0, start(name), name.len(), is_inline.into())
        })
    }

    pub fn function(&self, what: Description<'m, '_>, function: FunctionDescription<'m, '_>) -> Subprogram<'m> {
        let FunctionDescription { symbol, signature, is_local, is_optimized, body_line, declaration } = function;
        let (name, symbol) = (self.module.string(what.name).0, self.module.string(symbol).0);
        let declaration = declaration.map_or(null_mut(), |declaration| declaration.0);
        #[rustfmt::skip]
        let raw = unsafe {
            ferrule_subprogram(
                self.raw, what.scope.0, name, symbol, what.file.0, what.line, signature.0,
                body_line.unwrap_or(what.line), what.flags.0, is_local, body_line.is_some(), is_optimized, declaration,
            )
        };
        Subprogram::wrap(raw)
    }

    pub fn block(&self, parent: LocalScope<'m>, file: File<'m>, line: u32, column: u32) -> LocalScope<'m> {
        LocalScope::wrap(unsafe { LLVMDIBuilderCreateLexicalBlock(self.raw, parent.0, file.0, line, column) })
    }

    /// The part of a scope that comes from another file, or that a profile tells apart.
    pub fn part_of(&self, scope: LocalScope<'m>, file: File<'m>, discriminator: u32) -> LocalScope<'m> {
        LocalScope::wrap(unsafe { LLVMDIBuilderCreateLexicalBlockFile(self.raw, scope.0, file.0, discriminator) })
    }

    /// A parameter has a position, from one. `scope` is the description's, and shows that to be local.
    pub fn variable(
        &self,
        what: Description<'m, '_>,
        scope: LocalScope<'m>,
        ty: Type<'m>,
        position: u16,
    ) -> Variable<'m> {
        let (Description { name, file, line, flags, .. }, raw) = (what, self.raw);
        let (text, length) = (start(name), name.len());
        Variable::wrap(match position.into() {
            0 => unsafe {
                LLVMDIBuilderCreateAutoVariable(raw, scope.0, text, length, file.0, line, ty.0, 1, flags.0, 0)
            },
            at => unsafe {
                LLVMDIBuilderCreateParameterVariable(raw, scope.0, text, length, at, file.0, line, ty.0, 1, flags.0)
            },
        })
    }

    /// `address` is `None` for one that the producer has optimized away.
    pub fn global(
        &self,
        what: Description<'m, '_>,
        symbol: &str,
        ty: Type<'m>,
        is_local: bool,
        address: Option<Value<'m>>,
    ) {
        let (Description { name, scope, file, line, .. }, kind) = (what, self.module.kind("dbg"));
        #[rustfmt::skip]
        let raw = unsafe {
            LLVMDIBuilderCreateGlobalVariableExpression(
                self.raw, scope.0, start(name), name.len(), start(symbol), symbol.len(), file.0, line, ty.0,
                is_local.into(), LLVMDIBuilderCreateExpression(self.raw, null_mut(), 0), null_mut(), 0,
            )
        };
        if let Some(address) = address.filter(|address| address.is_symbol()) {
            unsafe { LLVMGlobalSetMetadata(address.raw(), kind, raw) };
        }
    }
}
