//! Reading and making constants. They belong to the context, so making one is no edit.

use super::handles::{Type, Value};
use super::layout::{ConstantIntLayout, ValueKind};
use crate::sys::*;

fn constants(values: &[Value<'_>]) -> Vec<LLVMValueRef> {
    assert!(values.iter().all(|value| value.is_constant()), "not a constant");
    values.iter().map(|value| value.raw()).collect()
}

impl<'ir> Type<'ir> {
    pub fn poison(self) -> Value<'ir> {
        assert!(self.has_values(), "the type has no values");
        unsafe { Value::from_raw(LLVMGetPoison(self.raw())) }
    }

    pub fn undef(self) -> Value<'ir> {
        assert!(self.has_values(), "the type has no values");
        unsafe { Value::from_raw(LLVMGetUndef(self.raw())) }
    }

    pub fn constant_struct(self, fields: &[Value<'ir>]) -> Value<'ir> {
        assert!(self.is_struct() && self.contained().eq(fields.iter().map(|field| field.ty())), "the types differ");
        let mut raw = constants(fields);
        unsafe { Value::from_raw(LLVMConstNamedStruct(self.raw(), raw.as_mut_ptr(), raw.len() as u32)) }
    }

    /// An integer, or a vector with it in every lane. It is truncated or sign-extended to fit.
    pub fn int(self, value: i64) -> Value<'ir> {
        let Some(width) = self.int_width() else {
            let lanes = self.lanes().expect("not an integer");
            return Value::constant_vector(&vec![self.element().int(value); lanes as usize]);
        };
        let bits = if width < 64 { value as u64 & ((1 << width) - 1) } else { value as u64 };
        unsafe { Value::from_raw(LLVMConstInt(self.raw(), bits, (width > 64).into())) }
    }

    /// An integer of up to 128 bits. It is truncated to fit.
    pub fn wide_int(self, value: u128) -> Value<'ir> {
        let width = self.int_width().filter(|&width| width <= 128).expect("not an integer of at most 128 bits");
        let words = [value as u64, (value >> 64) as u64];
        unsafe { Value::from_raw(LLVMConstIntOfArbitraryPrecision(self.raw(), width.div_ceil(64), words.as_ptr())) }
    }

    /// The null pointer, or vector of them.
    pub fn null(self) -> Value<'ir> {
        assert!(self.address_space().is_some(), "not a pointer");
        unsafe { Value::from_raw(LLVMConstNull(self.raw())) }
    }
}

impl<'ir> Value<'ir> {
    pub fn is_undef_or_poison(self) -> bool {
        matches!(self.kind(), ValueKind::UndefValue | ValueKind::PoisonValue)
    }

    /// Whether this is one integer or float.
    pub(super) fn is_number(self) -> bool {
        let is_plain = matches!(self.kind(), ValueKind::ConstantInt | ValueKind::OtherPlainConstant);
        is_plain && self.ty().bits().is_some() && !self.ty().is_vector()
    }

    /// Whether this is a constant with no bit set.
    pub fn is_zero(self) -> bool {
        self.is_constant() && unsafe { LLVMIsNull(self.raw()) } != 0
    }

    /// The value of an integer constant of at most 64 bits.
    pub fn as_unsigned(self) -> Option<u64> {
        (self.kind() == ValueKind::ConstantInt && self.ty().int_width()? <= 64)
            .then(|| unsafe { (*self.raw().cast::<ConstantIntLayout>()).bits })
    }

    /// The value of an integer constant of at most 128 bits.
    pub fn as_wide_unsigned(self) -> Option<u128> {
        let word = |is_upper| u128::from(unsafe { ferrule_constant_word(self.raw(), is_upper) });
        (self.kind() == ValueKind::ConstantInt && self.ty().int_width()? <= 128).then(|| word(true) << 64 | word(false))
    }

    /// The bytes of an array or a vector of plain numbers, in the host's order.
    pub fn raw_elements(self) -> Option<&'ir [u8]> {
        let raw = unsafe { ferrule_raw_elements(self.raw()) };
        (raw.length > 0).then(|| unsafe { std::slice::from_raw_parts(raw.data.cast(), raw.length) })
    }

    /// Whether this is a variable or function that no other module can name.
    pub fn is_local(self) -> bool {
        matches!(self.kind(), ValueKind::GlobalVariable | ValueKind::Function)
            && matches!(
                unsafe { LLVMGetLinkage(self.raw()) },
                LLVMLinkage::LLVMInternalLinkage | LLVMLinkage::LLVMPrivateLinkage
            )
    }

    pub fn is_extern_weak(self) -> bool {
        matches!(self.kind(), ValueKind::GlobalVariable | ValueKind::Function)
            && unsafe { LLVMGetLinkage(self.raw()) } == LLVMLinkage::LLVMExternalWeakLinkage
    }

    /// LLVM's text of a constant, with its type. For a function or a variable, that is its whole definition.
    pub fn text(self) -> String {
        // For anything else LLVM would number the whole function.
        assert!(self.is_constant(), "not a constant");
        unsafe {
            let raw = LLVMPrintValueToString(self.raw());
            let text = std::ffi::CStr::from_ptr(raw).to_string_lossy().into_owned();
            LLVMDisposeMessage(raw);
            text
        }
    }

    /// A field or lane of a constant, where it can be read.
    pub fn constant_element(self, index: u32) -> Option<Value<'ir>> {
        assert!(self.is_constant(), "not a constant");
        assert!(self.ty().is_aggregate() || self.ty().is_vector(), "the type has no element");
        unsafe { Value::from_nullable(LLVMGetAggregateElement(self.raw(), index)) }
    }

    pub fn constant_vector(lanes: &[Value<'ir>]) -> Value<'ir> {
        let ty = lanes.first().expect("a vector needs a lane").ty();
        assert!(lanes.iter().all(|lane| lane.ty() == ty), "the types differ");
        assert!(ty.is_data() && !ty.is_vector() && !ty.is_aggregate(), "not a number or a pointer");
        let mut raw = constants(lanes);
        unsafe { Value::from_raw(LLVMConstVector(raw.as_mut_ptr(), raw.len() as u32)) }
    }

    pub fn constant_in_space(self, space: u32) -> Value<'ir> {
        assert!(self.is_constant(), "not a constant");
        assert!(self.ty().address_space() != Some(space), "it is in that space already");
        unsafe { Value::from_raw(LLVMConstAddrSpaceCast(self.raw(), self.ty().in_space(space).raw())) }
    }
}
