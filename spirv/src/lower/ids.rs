//! What each id stands for.

use super::Lowering;
use super::kinds::Ty;
use crate::decode::{Instruction, Operands};
use crate::error::Result;
use crate::llvm::Value;

#[derive(Clone, Copy)]
pub struct Object<'a> {
    pub id: u32,
    pub value: Value<'a>,
    /// The id of its type.
    pub ty: u32,
    pub origin: Origin,
}

/// What a pointer's source says about every access through it.
#[derive(Clone, Copy, Default)]
pub struct Origin {
    pub in_packed_struct: bool,
    pub is_builtin: bool,
}

impl Origin {
    pub fn or(self, other: Self) -> Self {
        Self { in_packed_struct: self.in_packed_struct || other.in_packed_struct, is_builtin: false }
    }
}

#[derive(Clone, Copy)]
pub enum Entry<'a> {
    Type(Ty<'a>),
    Object(Object<'a>),
    /// A position in `Lowering::functions`.
    Function(usize),
    /// A constant or builtin variable that is no constant to LLVM. Each function that uses it computes it.
    Deferred(Instruction<'a>),
    /// The ids of an image and a sampler.
    SampledImage(u32, u32),
}

pub struct Ids<'a> {
    /// For each id, one more than its position in `entries`. Pages that stay zero take no memory.
    slots: Vec<u32>,
    entries: Vec<(u32, Entry<'a>)>,
}

impl<'a> Ids<'a> {
    pub fn new(bound: u32) -> Self {
        Self { slots: vec![0; bound as usize], entries: Vec::new() }
    }

    pub fn define(&mut self, id: u32, entry: Entry<'a>) -> Result<()> {
        let bound = self.slots.len();
        let Some(slot) = self.slots.get_mut(id as usize) else { bail!("%{id} is not below the id bound, {bound}") };
        ensure!(*slot == 0, "%{id} is defined twice");
        self.entries.push((id, entry));
        *slot = self.entries.len() as u32;
        Ok(())
    }

    pub fn find(&self, id: u32) -> Option<&Entry<'a>> {
        Some(&self.entries[self.slots.get(id as usize)?.checked_sub(1)? as usize].1)
    }

    pub fn find_mut(&mut self, id: u32) -> Option<&mut Entry<'a>> {
        Some(&mut self.entries[self.slots.get(id as usize)?.checked_sub(1)? as usize].1)
    }

    pub fn get(&self, id: u32) -> Result<&Entry<'a>> {
        self.find(id).ok_or_else(|| error!("%{id} is not defined before this use"))
    }

    pub fn count(&self) -> usize {
        self.entries.len()
    }

    /// Forgets all but the first definitions, so that one function cannot use another's values.
    pub fn truncate(&mut self, count: usize) {
        self.entries.drain(count..).for_each(|(id, _)| self.slots[id as usize] = 0);
    }
}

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
        self.object(operands.word()?)
    }

    pub(super) fn next_value(&mut self, operands: &mut Operands) -> Result<Value<'a>> {
        Ok(self.next_object(operands)?.value)
    }

    pub(super) fn constant_number(&self, id: u32) -> Result<u64> {
        let number = if let Entry::Object(object) = self.ids.get(id)? { object.value.as_unsigned() } else { None };
        number.ok_or_else(|| error!("%{id} is not an integer constant"))
    }

    pub(super) fn constant_word(&self, id: u32) -> Result<u32> {
        self.constant_number(id)?.try_into().map_err(|_| error!("%{id} does not fit in 32 bits"))
    }

    pub(super) fn function_index(&self, id: u32) -> Result<usize> {
        let Entry::Function(index) = self.ids.get(id)? else { bail!("%{id} is not a function") };
        Ok(*index)
    }
}
