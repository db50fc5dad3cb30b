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

/// The loads of pointers that can only give what was stored in one space, or null, or nothing.
pub type Loaded<'ir> = FxHashMap<Inst<'ir>, Pointer>;

/// Whatever is not named here may be any pointer.
#[derive(Clone, Copy)]
pub struct Boundary<'a, 'ir> {
    pub inputs: &'a [Given],
    pub results: Option<&'a Results<'ir>>,
    pub loaded: Option<&'a Loaded<'ir>>,
}

impl Boundary<'_, '_> {
    pub const UNKNOWN: Self = Self { inputs: &[], results: None, loaded: None };
}
