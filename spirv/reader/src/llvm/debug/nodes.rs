//! The handles, and what many nodes have in common.

use std::ffi::c_char;
use std::marker::PhantomData;
use std::ptr::null_mut;

use llvm_sys::debuginfo::*;
use llvm_sys::prelude::*;

use crate::llvm::module::Module;

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq)]
        #[repr(transparent)]
        pub struct $name<'m>(pub(super) LLVMMetadataRef, PhantomData<&'m Module>);

        impl $name<'_> {
            pub(super) fn wrap(raw: LLVMMetadataRef) -> Self {
                Self(raw, PhantomData)
            }
        }
    )*};
}

handles! {
    File,
    /// Anything that can hold a declaration.
    Scope,
    /// A function's definition, or a block in one.
    LocalScope,
    Subprogram,
    Type,
    /// The type of a function.
    Signature,
    /// A local variable, or a parameter.
    Variable,
    Location,
}

impl<'m> Type<'m> {
    pub const VOID: Self = Self(null_mut(), PhantomData);
}

impl<'m> From<LocalScope<'m>> for Scope<'m> {
    fn from(scope: LocalScope<'m>) -> Self {
        Self::wrap(scope.0)
    }
}

impl<'m> From<Signature<'m>> for Type<'m> {
    fn from(signature: Signature<'m>) -> Self {
        Self::wrap(signature.0)
    }
}

#[derive(Clone, Copy, Default)]
pub struct Flags(pub(super) LLVMDIFlags);

impl Flags {
    pub const PRIVATE: Self = Self(LLVMDIFlagPrivate);
    pub const PROTECTED: Self = Self(LLVMDIFlagProtected);
    pub const FORWARD: Self = Self(LLVMDIFlagFwdDecl);
    pub const ARTIFICIAL: Self = Self(LLVMDIFlagArtificial);
    pub const EXPLICIT: Self = Self(LLVMDIFlagExplicit);
    pub const PROTOTYPED: Self = Self(LLVMDIFlagPrototyped);
    pub const OBJECT_POINTER: Self = Self(LLVMDIFlagObjectPointer);
    pub const PASSED_BY_VALUE: Self = Self(LLVMDIFlagTypePassByValue);
    pub const PASSED_BY_REFERENCE: Self = Self(LLVMDIFlagTypePassByReference);

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// Where something is declared, and as what.
#[derive(Clone, Copy)]
pub struct Description<'m, 's> {
    pub name: &'s str,
    pub scope: Scope<'m>,
    pub file: File<'m>,
    pub line: u32,
    pub flags: Flags,
}

pub(super) fn start(text: &str) -> *const c_char {
    text.as_ptr().cast()
}

/// A compilation unit. It is complete once it is dropped.
pub struct Unit<'m> {
    pub(super) raw: LLVMDIBuilderRef,
    pub(super) module: &'m Module,
    pub scope: Scope<'m>,
    pub file: File<'m>,
}

impl Drop for Unit<'_> {
    fn drop(&mut self) {
        unsafe {
            LLVMDIBuilderFinalize(self.raw);
            LLVMDisposeDIBuilder(self.raw);
        }
    }
}
