//! What is known of the pointers that enter a function: from its callers, from its callees and from memory.

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;

use super::leaves::Leaf;
use crate::domain::space::Pointer;
use crate::ir::{Function, Inst};

/// One flat pointer that a function is given.
#[derive(Clone, Copy)]
pub struct Input {
    /// The position of the argument that holds it.
    pub argument: usize,
    pub leaf: Leaf,
}

/// An input, and what holds of it in every call.
#[derive(Clone, Copy)]
pub struct Given {
    pub input: Input,
    pub fact: Pointer,
}

/// What a function returns, leaf by leaf, in terms of its inputs.
#[derive(Clone)]
pub struct Returned {
    pub inputs: Vec<Input>,
    pub leaves: PrimaryMap<Leaf, Pointer>,
}

pub type Results<'ir> = FxHashMap<Function<'ir>, Returned>;

/// What the whole module shows of the pointers that a load, an `inttoptr` or the like gives.
#[derive(Clone, Copy)]
pub enum Found {
    Always(Pointer),
    /// They are whatever the launch may find in global memory.
    Posted,
}

pub type FoundPointers<'ir> = FxHashMap<Inst<'ir>, Found>;

/// Whatever is not named here may be any pointer.
#[derive(Clone, Copy)]
pub struct Boundary<'a, 'ir> {
    pub inputs: &'a [Given],
    pub results: Option<&'a Results<'ir>>,
    pub found: Option<&'a FoundPointers<'ir>>,
    /// What the launch may find in global memory. It depends on the callers, and so is one more input, the last.
    pub posted: Pointer,
}

impl<'ir> Boundary<'_, 'ir> {
    pub const UNKNOWN: Self = Self { inputs: &[], results: None, found: None, posted: Pointer::ANY };

    pub fn found_of(&self, inst: Inst<'ir>) -> Option<Pointer> {
        Some(match self.found?.get(&inst)? {
            Found::Always(pointer) => *pointer,
            Found::Posted => self.posted,
        })
    }
}
