//! What can be called: functions, pointers to them, intrinsics that the input names, and assembly.

use std::ffi::c_char;

use llvm_sys::LLVMInlineAsmDialect::LLVMInlineAsmDialectATT;
use llvm_sys::core::*;
use llvm_sys::prelude::*;

use super::enums::{Convention, Linkage};
use super::global::{Attribute, Function, Slot};
use super::module::Module;
use super::types::Type;
use super::value::{Value, wrap};
use crate::error::Result;

unsafe extern "C" {
    fn ferrule_is_truncated(function: LLVMValueRef) -> bool;
    fn ferrule_overload(module: LLVMModuleRef, id: u32, signature: LLVMTypeRef) -> LLVMValueRef;
    fn ferrule_constraints_suit(signature: LLVMTypeRef, constraints: *const c_char, length: usize) -> bool;
}

/// `^` starts a code of two letters, and `@` one whose length is the next digit. LLVM reads that many, whatever is there.
fn has_whole_codes(constraint: &str) -> bool {
    let mut rest = constraint.as_bytes();
    while let [first, after @ ..] = rest {
        let length = match (first, after) {
            (b'{', _) => after.iter().position(|&byte| byte == b'}').unwrap_or(after.len()),
            (b'^', _) => 2,
            (b'@', [digit @ b'1'..=b'9', ..]) => 1 + usize::from(digit - b'0'),
            (b'@', _) => return false,
            _ => 0,
        };
        let Some(later) = after.get(length..) else { return false };
        rest = later;
    }
    true
}

#[derive(Clone, Copy)]
pub struct Called<'m> {
    pub(super) address: Value<'m>,
    pub(super) signature: Type<'m>,
    pub(super) convention: u32,
}

impl<'m> From<Function<'m>> for Called<'m> {
    fn from(function: Function<'m>) -> Self {
        Self { address: *function, signature: function.signature(), convention: function.convention() }
    }
}

impl<'m> Called<'m> {
    pub fn through(address: Value<'m>, signature: Type<'m>, convention: Convention) -> Result<Self> {
        address.ty().address_space()?;
        Ok(Self { address, signature, convention: convention as u32 })
    }

    pub fn assembly(signature: Type<'m>, text: &str, constraints: &str, has_effects: bool) -> Result<Self> {
        assert!(signature.is_function());
        let (start, length) = (constraints.as_ptr().cast(), constraints.len());
        let suit = constraints.split(',').all(has_whole_codes)
            && unsafe { ferrule_constraints_suit(signature.0, start, length) };
        ensure!(suit, "the constraints '{}' do not suit {signature}", constraints.escape_debug());
        let (effects, dialect) = (has_effects.into(), LLVMInlineAsmDialectATT);
        let raw = unsafe {
            LLVMGetInlineAsm(signature.0, text.as_ptr().cast(), text.len(), start, length, effects, 0, dialect, 0)
        };
        Self::through(wrap(raw), signature, Convention::LLVMCCallConv)
    }
}

impl<'m> Value<'m> {
    /// Gives the value an attribute, if it is a call.
    pub fn describe_call(self, attribute: &Attribute<'m>) {
        if !unsafe { LLVMIsACallInst(self.raw()) }.is_null() {
            unsafe { LLVMAddCallSiteAttribute(self.raw(), Slot::Function.raw(), attribute.raw(self.ty().context())) };
        }
    }
}

impl Module {
    /// `None` if this LLVM has no such intrinsic. The type chooses among overloads, and is ignored if there are none.
    pub fn find_intrinsic<'m>(&'m self, name: &str, signature: Type<'m>) -> Result<Option<Function<'m>>> {
        assert!(signature.is_function());
        let found = match unsafe { LLVMLookupIntrinsicID(name.as_ptr().cast(), name.len()) } {
            0 => return Ok(None),
            id if unsafe { LLVMIntrinsicIsOverloaded(id) } != 0 => unsafe {
                ferrule_overload(self.raw, id, signature.0)
            },
            id => unsafe { LLVMGetIntrinsicDeclaration(self.raw, id, std::ptr::null_mut(), 0) },
        };
        ensure!(!found.is_null(), "no form of {name} has the type {signature}");
        Ok(Some(Function(wrap(found))))
    }

    /// An address of which LLVM assumes nothing, to stand for a function that has not been declared yet.
    pub fn placeholder(&self) -> Result<Value<'_>> {
        let address = self.add_variable("", self.int(8), 0)?.address();
        address.set_linkage(Linkage::LLVMExternalWeakLinkage);
        Ok(address)
    }

    /// The name of a function whose address is used as a constant pointer that is too narrow for it.
    pub fn truncated_function(&self) -> Option<String> {
        self.functions()
            .find(|function| unsafe { ferrule_is_truncated(function.raw()) })
            .map(|function| function.name())
    }

    /// It takes effect in `tidy`, since it frees the constants that are made of the placeholder.
    pub fn replace<'m>(&'m self, placeholder: Value<'m>, function: Function<'m>) {
        self.replacements.borrow_mut().push((placeholder.raw(), function.raw()));
    }
}

#[cfg(test)]
mod tests {
    use super::has_whole_codes;

    #[test]
    fn a_code_must_end_within_its_constraint() {
        for whole in ["", "=r", "^Yz", "@3abcr", "={@ccz}", "~{memory}"] {
            assert!(has_whole_codes(whole), "{whole}");
        }
        for cut_short in ["^", "r^Y", "@", "@0", "@x", "@3ab", "{a}@"] {
            assert!(!has_whole_codes(cut_short), "{cut_short}");
        }
    }
}
