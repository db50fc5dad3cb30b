//! From an id to the type, value, number or function that an instruction needs it to be.

use smallvec::SmallVec;

use super::ids::{Entry, Object};
use super::kinds::Ty;
use super::lowering::Lowering;
use crate::decode::Operands;
use crate::error::Result;
use crate::llvm::{Type, Value};

impl<'a> Lowering<'a> {
    pub(super) fn ty(&self, id: u32) -> Result<Ty<'a>> {
        let Entry::Type(ty) = self.ids.get(id)? else { bail!("%{id} is not a type") };
        Ok(*ty)
    }

    pub(super) fn object(&mut self, id: u32) -> Result<Object<'a>> {
        if self.ids.find(id).is_none() {
            self.define_variable_once(id)?;
        }
        match *self.ids.get(id)? {
            Entry::Object(object) => Ok(object),
            Entry::Deferred(instruction) => self.materialize(id, instruction),
            _ => bail!("%{id} is not a value that can be used here"),
        }
    }

    pub(super) fn next_object(&mut self, operands: &mut Operands) -> Result<Object<'a>> {
        let object = self.object(operands.word()?)?;
        Ok(if self.body.is_computing { Object { value: self.flush(object.value)?, ..object } } else { object })
    }

    pub(super) fn next_value(&mut self, operands: &mut Operands) -> Result<Value<'a>> {
        Ok(self.next_object(operands)?.value)
    }

    pub(super) fn remaining_values(&mut self, operands: &mut Operands) -> Result<SmallVec<[Value<'a>; 8]>> {
        let mut values = SmallVec::new();
        while !operands.is_empty() {
            values.push(self.next_value(operands)?);
        }
        Ok(values)
    }

    pub(super) fn constant_number(&self, id: u32) -> Result<u64> {
        let number = if let Entry::Object(object) = self.ids.get(id)? { object.value.as_unsigned() } else { None };
        number.ok_or_else(|| error!("%{id} is not an integer constant"))
    }

    pub(super) fn constant_word(&self, id: u32) -> Result<u32> {
        self.constant_number(id)?.try_into().map_err(|_| error!("%{id} does not fit in 32 bits"))
    }

    /// A number that takes as many words as its type needs.
    pub(super) fn literal(&self, ty: Type<'a>, operands: &mut Operands) -> Result<Value<'a>> {
        if ty.bits() <= 64 {
            return ty.with_bits(operands.literal(ty.bits())?);
        }
        let words = (0..ty.bits()).step_by(64).map(|low| operands.literal(ty.bits() - low));
        ty.with_words(&words.collect::<Result<Vec<_>>>()?)
    }

    pub(super) fn function_index(&self, id: u32) -> Result<usize> {
        let Entry::Function(index) = self.ids.get(id)? else { bail!("%{id} is not a function") };
        Ok(*index)
    }
}
