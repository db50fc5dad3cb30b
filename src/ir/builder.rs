//! Making new instructions. Operations on constants may fold, so most results are plain values.

use super::instruction::PREDICATES;
use super::{Editor, Inst, Opcode, Predicate, Type, Value};
use crate::sys::*;

const UNNAMED: *const std::ffi::c_char = c"".as_ptr();

/// Inserts before one instruction, with that one's debug location.
pub struct Builder<'a, 'ir> {
    raw: LLVMBuilderRef,
    _editor: &'a mut Editor<'ir>,
}

impl<'ir> Editor<'ir> {
    pub fn build_before(&mut self, before: Inst<'ir>) -> Builder<'_, 'ir> {
        assert!(before.opcode() != Opcode::PHI && !before.is_exception_pad());
        self.note_edit_of(before);
        unsafe {
            let raw = LLVMCreateBuilderInContext(before.ty().context());
            LLVMPositionBuilderBefore(raw, before.raw());
            Builder { raw, _editor: self }
        }
    }
}

impl Drop for Builder<'_, '_> {
    fn drop(&mut self) {
        unsafe { LLVMDisposeBuilder(self.raw) };
    }
}

impl<'ir> Builder<'_, 'ir> {
    pub fn compare(&self, predicate: Predicate, left: Value<'ir>, right: Value<'ir>) -> Value<'ir> {
        assert!(
            left.ty() == right.ty()
                && (left.ty().scalar().int_width().is_some() || left.ty().address_space().is_some())
        );
        let predicate = PREDICATES[predicate as usize].1;
        unsafe { Value::from_raw(LLVMBuildICmp(self.raw, predicate, left.raw(), right.raw(), UNNAMED)) }
    }

    /// Truncates or extends an integer, or a vector of them, as needed.
    pub fn resize(&self, integer: Value<'ir>, to: Type<'ir>, signed: bool) -> Value<'ir> {
        assert!(integer.ty().scalar().int_width().is_some() && to.scalar().int_width().is_some());
        assert_eq!(integer.ty().is_vector(), to.is_vector());
        unsafe { Value::from_raw(LLVMBuildIntCast2(self.raw, integer.raw(), to.raw(), signed.into(), UNNAMED)) }
    }
}
