//! What each id stands for.

use super::kinds::Ty;
use crate::decode::Instruction;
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
