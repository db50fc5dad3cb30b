//! What is known of one pointer: its space and why, and where in the followed objects it may point.

use super::objects::ObjectId;
use crate::domain::offsets::{Offsets, Shift};
use crate::domain::space::{Pointer, Space};
use crate::ir::{Argument, Inst, Value};

/// Why a pointer is in a space, or in none that is known. Each names the place where that arose.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin<'ir> {
    In(u32, Value<'ir>),
    /// An argument of a function with callers that are not seen.
    Argument(Argument<'ir>),
    /// The result of an instruction, or a constant in one, that is not followed.
    Opaque(Inst<'ir>),
    /// Loaded from memory that is no followed object.
    ForeignMemory(Inst<'ir>),
    /// Loaded from an object that is let out here, or that is this variable or argument and is open to others.
    Escape(Value<'ir>),
    /// Loaded from a place that is written with something other than a pointer here.
    Overwritten(Value<'ir>),
    /// Loaded from global memory, in a launch that is not sealed because of this instruction or function.
    Unsealed(Value<'ir>),
    /// Loaded from global or constant memory, in a module where an address that outlasts its launch gets out here.
    LastingLeak(Value<'ir>),
}

/// These serve only to explain an access to the user. No rewrite depends on them.
#[derive(Clone, Copy, PartialEq)]
pub struct Origins<'ir> {
    pub first: Option<Origin<'ir>>,
    /// One that is in another space than the first.
    pub rival: Option<Origin<'ir>>,
}

impl<'ir> Origins<'ir> {
    pub const NONE: Self = Self { first: None, rival: None };

    pub fn only(origin: Origin<'ir>) -> Self {
        Self { first: Some(origin), rival: None }
    }
}

/// Some offsets in any object of one class.
#[derive(Clone, Copy, PartialEq)]
pub struct Place {
    /// Any object of the class.
    pub object: ObjectId,
    pub offsets: Offsets,
}

impl Place {
    pub fn shifted(self, shift: Shift) -> Self {
        Self { offsets: self.offsets.shifted(shift), ..self }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Fact<'ir> {
    pub pointer: Pointer,
    pub origins: Origins<'ir>,
    /// `None` if it has not been seen to point into a followed object.
    pub place: Option<Place>,
    /// Whether it may also point into memory that is not followed, or to any object that has escaped.
    pub is_elsewhere: bool,
}

impl<'ir> Fact<'ir> {
    pub const NOTHING: Self =
        Self { pointer: Pointer::NOWHERE, origins: Origins::NONE, place: None, is_elsewhere: false };
    pub const NULL: Self = Self { pointer: Pointer::NULL, ..Self::NOTHING };

    /// It needs no place: it can only point into a class that has escaped, whose slots hold anything already.
    pub fn unknown(origin: Origin<'ir>) -> Self {
        Self { pointer: Pointer::ANY, origins: Origins::only(origin), place: None, is_elsewhere: true }
    }

    /// Joins in the space of another pointer. The origins tell of the first space, and then of what first spoilt it.
    pub fn join_space(&mut self, other: &Self) {
        self.origins = match (self.pointer.space, other.pointer.space) {
            (Space::One(a), Space::One(b)) if a != b => {
                Origins { first: self.origins.first, rival: other.origins.first }
            }
            (Space::Nowhere, _) | (Space::One(_), Space::Any) => other.origins,
            _ => self.origins,
        };
        self.pointer = self.pointer.or(other.pointer);
    }
}
