//! Functions, their attributes, and global variables.

use std::ffi::c_char;
use std::ops::Deref;

use llvm_sys::core::*;
use llvm_sys::prelude::*;
use llvm_sys::{LLVMAttributeFunctionIndex, LLVMAttributeReturnIndex};

use super::enums::{Convention, Linkage};
use super::machine::Machine;
use super::module::Module;
use super::strings::c_string;
use super::types::{self, Type};
use super::value::{Value, align, wrap};
use super::version;
use crate::error::Result;

unsafe extern "C" {
    safe fn ferrule_read_only_effects() -> u64;
    fn ferrule_function_or_variable(module: LLVMModuleRef, name: *const c_char, length: usize) -> LLVMValueRef;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Function<'m>(pub(super) Value<'m>);

#[derive(Clone, Copy)]
pub struct Variable<'m>(Value<'m>);

impl<'m> Deref for Function<'m> {
    type Target = Value<'m>;

    fn deref(&self) -> &Value<'m> {
        &self.0
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Slot {
    Function,
    Result,
    Parameter(u32),
}

impl Slot {
    pub(super) fn raw(self) -> u32 {
        match self {
            Self::Function => LLVMAttributeFunctionIndex,
            Self::Result => LLVMAttributeReturnIndex,
            Self::Parameter(position) => position + 1,
        }
    }
}

#[derive(Clone, PartialEq)]
pub enum Attribute<'m> {
    Flag(&'static str),
    Number(&'static str, u64),
    Type(&'static str, Type<'m>),
    Text(&'static str, String),
    /// A text attribute with no value.
    Key(String),
}

impl Attribute<'_> {
    pub const NOT_CAPTURED: Self = Self::Number(version::NOT_CAPTURED, 0);
    pub const NO_MEMORY: Self = Self::Number("memory", 0);

    pub fn only_reads() -> Self {
        Self::Number("memory", ferrule_read_only_effects())
    }

    pub(super) fn raw(&self, context: LLVMContextRef) -> LLVMAttributeRef {
        let kind = |name: &str| {
            let kind = unsafe { LLVMGetEnumAttributeKindForName(name.as_ptr().cast(), name.len()) };
            assert!(kind != 0, "no attribute is named {name}");
            kind
        };
        let pair = |key: &str, text: &str| unsafe {
            let (key_length, length) = (key.len() as u32, text.len() as u32);
            LLVMCreateStringAttribute(context, key.as_ptr().cast(), key_length, text.as_ptr().cast(), length)
        };
        match self {
            Self::Flag(name) => unsafe { LLVMCreateEnumAttribute(context, kind(name), 0) },
            Self::Number(name, number) => unsafe { LLVMCreateEnumAttribute(context, kind(name), *number) },
            Self::Type(name, ty) => unsafe { LLVMCreateTypeAttribute(context, kind(name), ty.0) },
            Self::Text(key, text) => pair(key, text),
            Self::Key(key) => pair(key, ""),
        }
    }
}

/// One of a module's lists of symbols.
pub(super) fn walk<'m>(
    first: LLVMValueRef,
    next: unsafe extern "C" fn(LLVMValueRef) -> LLVMValueRef,
) -> impl Iterator<Item = Value<'m>> {
    let present = |raw: LLVMValueRef| (!raw.is_null()).then(|| wrap(raw));
    std::iter::successors(present(first), move |symbol| present(unsafe { next(symbol.raw()) }))
}

impl Module {
    pub(super) fn functions(&self) -> impl Iterator<Item = Function<'_>> {
        walk(unsafe { LLVMGetFirstFunction(self.raw) }, LLVMGetNextFunction).map(Function)
    }

    /// The function or variable of that name.
    pub fn symbol(&self, name: &str) -> Option<Value<'_>> {
        let found = unsafe { ferrule_function_or_variable(self.raw, name.as_ptr().cast(), name.len()) };
        (!found.is_null()).then(|| wrap(found))
    }

    /// Where the name is taken, the new function's gets a suffix.
    pub fn add_function<'m>(&'m self, name: &str, signature: Type<'m>, convention: Convention) -> Function<'m> {
        assert!(signature.is_function());
        unsafe {
            let raw = LLVMAddFunction(self.raw, c_string(name).as_ptr(), signature.0);
            LLVMSetFunctionCallConv(raw, convention as u32);
            Function(wrap(raw))
        }
    }

    pub fn add_variable<'m>(&'m self, name: &str, ty: Type<'m>, space: u32) -> Result<Variable<'m>> {
        if !ty.is_struct() {
            ty.expect_sized()?;
        }
        Ok(Variable(wrap(unsafe { LLVMAddGlobalInAddressSpace(self.raw, ty.0, c_string(name).as_ptr(), space) })))
    }

    pub fn set_cpu(&mut self, machine: &Machine) {
        let Some(cpu) = &machine.cpu else { return };
        for function in self.functions().filter(|function| function.is_defined()) {
            function.add(Slot::Function, &Attribute::Text("target-cpu", cpu.clone()));
        }
    }
}

impl<'m> Value<'m> {
    pub fn as_function(self) -> Option<Function<'m>> {
        (!unsafe { LLVMIsAFunction(self.raw()) }.is_null()).then_some(Function(self))
    }

    /// Whether this is a function or a variable.
    pub fn is_symbol(self) -> bool {
        !unsafe { LLVMIsAGlobalObject(self.raw()) }.is_null()
    }

    fn expect_global(self) -> LLVMValueRef {
        let global = unsafe { LLVMIsAGlobalValue(self.raw()) };
        assert!(!global.is_null());
        global
    }

    /// Of a function or variable.
    pub fn set_linkage(self, linkage: Linkage) {
        unsafe { LLVMSetLinkage(self.expect_global(), linkage) };
    }

    /// Of a function or variable.
    pub fn is_internal(self) -> bool {
        let linkage = unsafe { LLVMGetLinkage(self.expect_global()) };
        matches!(linkage, Linkage::LLVMInternalLinkage | Linkage::LLVMPrivateLinkage)
    }

    /// Of a function or variable.
    pub fn is_defined(self) -> bool {
        unsafe { LLVMIsDeclaration(self.expect_global()) == 0 }
    }

    /// Frees the name of a function or variable for another.
    pub fn give_up_name(self) {
        self.rename(&(self.name() + ".internal"));
    }

    pub(super) fn rename(self, name: &str) {
        unsafe { LLVMSetValueName2(self.expect_global(), name.as_ptr().cast(), name.len()) };
    }
}

impl<'m> Function<'m> {
    pub fn signature(self) -> Type<'m> {
        types::wrap(unsafe { LLVMGlobalGetValueType(self.raw()) })
    }

    pub fn parameter(self, position: u32) -> Value<'m> {
        assert!(position < unsafe { LLVMCountParams(self.raw()) });
        wrap(unsafe { LLVMGetParam(self.raw(), position) })
    }

    pub fn convention(self) -> u32 {
        unsafe { LLVMGetFunctionCallConv(self.raw()) }
    }

    /// Whether it has an attribute with this key.
    pub fn has_text(self, key: &str) -> bool {
        let (start, length) = (key.as_ptr().cast(), key.len() as u32);
        !unsafe { LLVMGetStringAttributeAtIndex(self.raw(), Slot::Function.raw(), start, length) }.is_null()
    }

    pub fn add(self, slot: Slot, attribute: &Attribute<'m>) {
        unsafe { LLVMAddAttributeAtIndex(self.raw(), slot.raw(), attribute.raw(self.ty().context())) };
    }
}

impl<'m> Variable<'m> {
    pub fn address(self) -> Value<'m> {
        self.0
    }

    pub fn initialize(self, value: Value<'m>) -> Result<()> {
        ensure!(value.is_constant(), "the initializer is not a constant that LLVM can express");
        value.expect_type(types::wrap(unsafe { LLVMGlobalGetValueType(self.0.raw()) }))?;
        unsafe { LLVMSetInitializer(self.0.raw(), value.raw()) };
        Ok(())
    }

    pub fn make_constant(self) {
        unsafe { LLVMSetGlobalConstant(self.0.raw(), 1) };
    }

    /// Something outside the module may write to it before any code runs.
    pub fn make_externally_initialized(self) {
        unsafe { LLVMSetExternallyInitialized(self.0.raw(), 1) };
    }

    pub fn align(self, alignment: u32) -> Result<()> {
        align(self.0, alignment).map(drop)
    }
}
