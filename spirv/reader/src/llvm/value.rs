//! Values and constants.

use std::marker::PhantomData;

use llvm_sys::core::*;
use llvm_sys::prelude::*;

use super::enums::Opcode;
use super::module::Module;
use super::types::{self, Type};
use super::version::opcode_number;
use crate::error::Result;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Value<'m>(LLVMValueRef, PhantomData<&'m Module>);

pub(super) fn wrap<'m>(raw: LLVMValueRef) -> Value<'m> {
    Value(raw, PhantomData)
}

/// LLVM takes lists by mutable pointer, but only reads them.
pub(super) fn list(values: &[Value]) -> *mut LLVMValueRef {
    values.as_ptr().cast_mut().cast()
}

/// For a variable, an `alloca`, a load or a store.
pub(super) fn align(value: Value<'_>, alignment: u32) -> Result<Value<'_>> {
    ensure!(alignment.is_power_of_two(), "the alignment {alignment} is not a power of two");
    unsafe { LLVMSetAlignment(value.raw(), alignment) };
    Ok(value)
}

impl Module {
    /// Marks an instruction or function for `tidy`. It is freed only if nothing uses it by then.
    pub fn discard(&self, value: Value<'_>) {
        self.discarded.borrow_mut().push(value.raw());
    }
}

impl<'m> Value<'m> {
    pub(super) fn raw(self) -> LLVMValueRef {
        self.0
    }

    pub fn ty(self) -> Type<'m> {
        types::wrap(unsafe { LLVMTypeOf(self.0) })
    }

    pub fn expect_type(self, wanted: Type<'m>) -> Result<Self> {
        ensure!(self.ty() == wanted, "a value has the type {}, where {wanted} is needed", self.ty());
        Ok(self)
    }

    pub fn is_constant(self) -> bool {
        unsafe { LLVMIsConstant(self.0) != 0 }
    }

    pub(super) fn is_instruction(self) -> bool {
        !unsafe { LLVMIsAInstruction(self.0) }.is_null()
    }

    pub(super) fn has_opcode_among(self, opcodes: &[Opcode]) -> bool {
        let number = self.is_instruction().then(|| unsafe { opcode_number(self.0) });
        opcodes.iter().any(|&opcode| number == Some(opcode as u32))
    }

    pub fn is_zero(self) -> bool {
        unsafe { LLVMIsNull(self.0) != 0 }
    }

    pub fn is_used(self) -> bool {
        !self.is_plain_constant() && !unsafe { LLVMGetFirstUse(self.0) }.is_null()
    }

    fn is_plain_constant(self) -> bool {
        self.is_constant() && unsafe { LLVMIsAGlobalValue(self.0) }.is_null()
    }

    /// Whether this is a constant number, or vector of them, that refers to no other value.
    pub fn is_plain_number(self) -> bool {
        let tests = [LLVMIsAConstantInt, LLVMIsAConstantFP, LLVMIsAConstantDataVector, LLVMIsAUndefValue];
        tests.iter().any(|test| !unsafe { test(self.0) }.is_null())
    }

    /// Whether this is a constant that is made of more than a few others.
    pub fn is_intricate_constant(self) -> bool {
        let (mut pending, mut budget) = (smallvec::SmallVec::<[_; 8]>::from_slice(&[self]), 64);
        while let Some(part) = pending.pop() {
            let count = if part.is_plain_constant() { unsafe { LLVMGetNumOperands(part.0) } } else { 0 };
            budget -= count;
            if budget < 0 {
                return true;
            }
            pending.extend((0..count as u32).map(|index| wrap(unsafe { LLVMGetOperand(part.0, index) })));
        }
        false
    }

    pub fn is_undef(self) -> bool {
        unsafe { LLVMIsUndef(self.0) != 0 }
    }

    pub fn as_unsigned(self) -> Option<u64> {
        // A vector with one number in every lane may be a `ConstantInt` too.
        let is_integer = !unsafe { LLVMIsAConstantInt(self.0) }.is_null() && self.ty().is_scalar_int();
        let is_small_integer = is_integer && self.ty().bits() <= 64;
        is_small_integer.then(|| unsafe { LLVMConstIntGetZExtValue(self.0) })
    }

    /// What this allocates, if it is an `alloca` of one element.
    pub fn allocated_type(self) -> Option<Type<'m>> {
        let is_alloca = !unsafe { LLVMIsAAllocaInst(self.0) }.is_null();
        let is_single = is_alloca && wrap(unsafe { LLVMGetOperand(self.0, 0) }).as_unsigned() == Some(1);
        is_single.then(|| types::wrap(unsafe { LLVMGetAllocatedType(self.0) }))
    }

    /// The pointer that this is, before any casts of its address space.
    pub fn uncast(mut self) -> Self {
        while let Some(source) = self.cast_from() {
            self = source;
        }
        self
    }

    /// The pointer that this casts to another address space.
    pub fn cast_from(self) -> Option<Self> {
        let is_expression = !unsafe { LLVMIsAConstantExpr(self.0) }.is_null();
        let is_cast = self.has_opcode_among(&[Opcode::LLVMAddrSpaceCast])
            || is_expression && unsafe { LLVMGetConstOpcode(self.0) } == Opcode::LLVMAddrSpaceCast;
        is_cast.then(|| wrap(unsafe { LLVMGetOperand(self.0, 0) }))
    }

    pub fn name(self) -> String {
        let mut length = 0;
        let start = unsafe { LLVMGetValueName2(self.0, &mut length) };
        let bytes = if length == 0 { &[] } else { unsafe { std::slice::from_raw_parts(start.cast(), length) } };
        String::from_utf8_lossy(bytes).into_owned()
    }

    /// Names an instruction, argument or block that has no name yet.
    pub fn suggest_name(self, name: &str) {
        if !self.is_constant() && !self.ty().is_void() && self.name().is_empty() {
            unsafe { LLVMSetValueName2(self.0, name.as_ptr().cast(), name.len()) };
        }
    }
}

impl<'m> Type<'m> {
    pub fn zero(self) -> Result<Value<'m>> {
        self.expect_sized()?;
        Ok(wrap(unsafe { LLVMConstNull(self.0) }))
    }

    pub fn undef(self) -> Result<Value<'m>> {
        self.expect_sized()?;
        Ok(wrap(unsafe { LLVMGetUndef(self.0) }))
    }

    pub fn poison(self) -> Result<Value<'m>> {
        self.expect_sized()?;
        Ok(wrap(unsafe { LLVMGetPoison(self.0) }))
    }

    fn splat(self, scalar: LLVMValueRef) -> Value<'m> {
        wrap(
            self.lanes()
                .map_or(scalar, |lanes| unsafe { LLVMConstVector(vec![scalar; lanes as usize].as_mut_ptr(), lanes) }),
        )
    }

    /// A number with the low bits of this pattern, in every lane.
    pub fn with_bits(self, pattern: u64) -> Result<Value<'m>> {
        let bits = self.bits();
        ensure!(bits > 0, "{self} is not a number");
        let pattern = if bits < 64 { pattern & ((1 << bits) - 1) } else { pattern };
        Ok(self.splat(unsafe {
            LLVMConstBitCast(LLVMConstInt(LLVMIntTypeInContext(self.context(), bits), pattern, 0), self.scalar().0)
        }))
    }

    /// An integer with every bit set, in every lane.
    pub fn all_ones(self) -> Result<Value<'m>> {
        ensure!(self.is_int(), "{self} is not an integer");
        Ok(wrap(unsafe { LLVMConstAllOnes(self.0) }))
    }

    /// An integer of any width, from its low word up.
    pub fn with_words(self, words: &[u64]) -> Result<Value<'m>> {
        ensure!(self.is_scalar_int(), "{self} is not an integer");
        Ok(wrap(unsafe { LLVMConstIntOfArbitraryPrecision(self.0, words.len() as u32, words.as_ptr()) }))
    }

    /// The nearest float, in every lane.
    pub fn with_real(self, number: f64) -> Result<Value<'m>> {
        ensure!(self.is_float(), "{self} is not a float");
        Ok(self.splat(unsafe { LLVMConstReal(self.scalar().0, number) }))
    }

    /// `None` unless every part is a constant.
    pub fn constant_from(self, parts: &[Value<'m>]) -> Result<Option<Value<'m>>> {
        let count = parts.len() as u32;
        ensure!(self.part_count() == Some(count.into()), "{self} does not have {count} parts");
        for (index, part) in (0..).zip(parts) {
            part.expect_type(self.part(index)?)?;
        }
        if !parts.iter().all(|part| part.is_constant()) {
            return Ok(None);
        }
        Ok(Some(wrap(if self.is_struct() {
            unsafe { LLVMConstNamedStruct(self.0, list(parts), count) }
        } else if self.lanes().is_some() {
            unsafe { LLVMConstVector(list(parts), count) }
        } else {
            unsafe { LLVMConstArray2(self.element()?.0, list(parts), count.into()) }
        })))
    }
}
