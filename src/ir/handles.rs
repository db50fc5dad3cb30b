//! The types of the handles. Each is given its methods by the file of its subject.
//!
//! A handle is a `Copy` pointer tied to `'ir`, one run of one pass. It cannot dangle, because nothing is freed until
//! the run ends. One for a special kind of value reads as the more general handle: `*inst` is a [`Value`].

use std::marker::PhantomData;
use std::ptr::NonNull;

use crate::sys::*;

/// Declares a handle that is a [`Value`] of a known kind, and reads as its parent handle.
macro_rules! handle {
    ($(#[$doc:meta])* $name:ident: $parent:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        pub struct $name<'ir>(pub(in crate::ir) $parent<'ir>);

        impl<'ir> std::ops::Deref for $name<'ir> {
            type Target = $parent<'ir>;

            fn deref(&self) -> &$parent<'ir> {
                &self.0
            }
        }
    };
}
pub(super) use handle;

#[derive(Clone, Copy)]
pub struct Module<'ir>(LLVMModuleRef, PhantomData<&'ir ()>);

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Type<'ir>(LLVMTypeRef, PhantomData<&'ir ()>);

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Value<'ir>(NonNull<LLVMOpaqueValue>, PhantomData<&'ir ()>);

handle!(Global: Value);
handle!(Function: Value);
handle!(Argument: Value);
handle!(Block: Value);
handle!(Inst: Value);
handle!(
    /// A `call`, `invoke` or `callbr`.
    Call: Inst
);

/// The place of an operand. A phi's operands move when it grows, so this is a position and not an address.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Use<'ir> {
    pub user: Value<'ir>,
    pub(super) index: usize,
}

/// The part of a function or call that an attribute describes.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum AttributeSlot {
    Function,
    Result,
    Parameter(usize),
}

impl AttributeSlot {
    pub(super) fn raw(self) -> LLVMAttributeIndex {
        match self {
            Self::Result => 0,
            Self::Parameter(position) => u32::try_from(position + 1).expect("no such parameter"),
            Self::Function => LLVMAttributeIndex::MAX,
        }
    }
}

impl Module<'_> {
    /// # Safety
    /// `raw` lives for `'ir`, and only an editor changes it in that time.
    pub unsafe fn from_raw(raw: LLVMModuleRef) -> Self {
        Self(raw, PhantomData)
    }

    pub(super) fn raw(self) -> LLVMModuleRef {
        self.0
    }
}

impl Type<'_> {
    /// # Safety
    /// `raw` is a type of a context that lives for `'ir`.
    pub(super) unsafe fn from_raw(raw: LLVMTypeRef) -> Self {
        Self(raw, PhantomData)
    }

    pub(super) fn raw(self) -> LLVMTypeRef {
        self.0
    }
}

impl Value<'_> {
    /// # Safety
    /// `raw` is null, or a value that lives for `'ir`.
    pub(super) unsafe fn from_nullable(raw: LLVMValueRef) -> Option<Self> {
        NonNull::new(raw).map(|pointer| Self(pointer, PhantomData))
    }

    /// Erasing an instruction leaves its operands and its block null, so reading those ends here.
    ///
    /// # Safety
    /// As for [`Self::from_nullable`].
    pub(super) unsafe fn from_raw(raw: LLVMValueRef) -> Self {
        unsafe { Self::from_nullable(raw) }.expect("the instruction is erased")
    }

    pub(super) fn raw(self) -> LLVMValueRef {
        self.0.as_ptr()
    }
}
