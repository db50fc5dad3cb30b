//! What is known of a function: its signature in the module and in the IR, and its declaration.

use std::rc::Rc;

use smallvec::SmallVec;

use crate::llvm::{Attribute, Function, Slot, Type};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Passing<'a> {
    Direct,
    /// As the bits of another type.
    As(Type<'a>),
    /// By a pointer to a copy.
    InMemory,
    /// An AMDGPU kernel finds a struct among its arguments, where it must not write.
    InArguments(Type<'a>, u32),
    /// A struct, or what a `byval` pointer points to, as the bytes of another type.
    InRegisters(Contents<'a>, Type<'a>),
    /// What a `byval` pointer points to, by a plain pointer to a copy that the caller makes.
    Copied(Contents<'a>),
    /// The `sret` pointer is not passed: what it points to is the result, as the bytes of another type.
    Returned(Contents<'a>, Type<'a>),
}

/// A struct that crosses a call.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Contents<'a> {
    pub ty: Type<'a>,
    /// What the function may assume of it.
    pub alignment: u32,
}

/// A function's type and attributes as the module has them.
pub struct Signature<'a> {
    pub result: Type<'a>,
    pub parameters: SmallVec<[Type<'a>; 4]>,
    pub is_variadic: bool,
    /// The address behind `sret` may matter, as it does to a class of C++.
    pub builds_result_in_place: bool,
    pub attributes: Vec<(Slot, Attribute<'a>)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Kernel,
    /// Code from other compilers may call it, or define it.
    External,
    Internal,
    /// LLVM says what its type is, and the shape has no parameters.
    Intrinsic,
}

/// A signature as the IR has it.
pub struct Shape<'a> {
    pub ty: Type<'a>,
    pub(super) role: Role,
    pub(super) result: (Type<'a>, Passing<'a>),
    pub(super) parameters: Vec<(Type<'a>, Passing<'a>)>,
    /// They go on the function and on every call.
    pub(super) attributes: Vec<(Slot, Attribute<'a>)>,
}

#[derive(Clone)]
pub struct Callee<'a> {
    pub function: Function<'a>,
    pub shape: Rc<Shape<'a>>,
    /// Its position in `Lowering::functions`, if the module declares it.
    pub index: Option<usize>,
    pub is_convergent: bool,
}

impl Shape<'_> {
    pub fn uses_memory(&self) -> bool {
        self.parameters.iter().any(|(_, passing)| matches!(passing, Passing::InMemory | Passing::Copied(_)))
            || self.attributes.iter().any(|(_, attribute)| matches!(attribute, Attribute::Type("sret", _)))
    }

    /// Whether a call in one shape is a call in the other.
    pub fn agrees_with(&self, other: &Self) -> bool {
        (self.ty, self.role, self.result, &self.parameters) == (other.ty, other.role, other.result, &other.parameters)
    }
}

/// The id and the type of each.
pub(super) type Parameters = Vec<(u32, u32)>;

pub struct Declared<'a> {
    pub callee: Callee<'a>,
    pub parameters: Parameters,
    /// The function itself if it is a kernel, or else the kernels that call it.
    pub kernels: Vec<Callee<'a>>,
    pub callees: Vec<usize>,
    pub(super) is_convergent: bool,
}
