//! What is to be narrowed in one function, as data.
//!
//! A *step* narrows one operand. The instructions between it and its object are *links*, which are done again in the
//! narrow space. A chain of links starts at a narrow pointer that exists already, or else at a new cast.
//!
//! ```text
//! %flat = addrspacecast ptr addrspace(3) %tile to ptr      ; a widening: its narrow form is %tile
//! %p = getelementptr inbounds i32, ptr %flat, i64 %i       ; a link
//! store i32 0, ptr %p                                      ; a step
//!
//! %p = getelementptr inbounds i32, ptr addrspace(3) %tile, i64 %i
//! store i32 0, ptr addrspace(3) %p
//! ```

use std::ops::Range;

use cranelift_entity::PrimaryMap;

use super::sites::Site;
use crate::analysis::graph::id;
use crate::ir::{Inst, Use, Value};

id!(pub LinkId);
id!(pub CastId);

/// A narrow pointer, which may not exist yet.
#[derive(Clone, Copy)]
pub enum Narrow<'ir> {
    Ready(Value<'ir>),
    Link(LinkId),
    Cast(CastId),
}

/// A cast of a flat pointer that is to be inserted.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct NewCast<'ir> {
    pub pointer: Value<'ir>,
    pub space: u32,
    pub before: Inst<'ir>,
}

/// What becomes of the flat form of a link.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    /// Nothing needs it, so the instruction changes its type.
    Dropped,
    /// The instruction changes its type, and a cast serves the uses that stay flat.
    Recast,
    /// It stays, beside a narrow copy.
    Kept,
}

pub struct Link<'ir> {
    pub inst: Inst<'ir>,
    pub space: u32,
    pub fate: Fate,
    /// Where the narrow forms of its [`Inst::base_uses`] are, in [`Plan::bases`].
    pub bases: Range<usize>,
    /// How many of its uses are by steps and other links.
    pub narrowed_uses: usize,
}

pub struct Step<'ir> {
    pub site: Site<'ir>,
    pub space: u32,
    pub narrow: Narrow<'ir>,
    pub may_be_null: bool,
}

/// A cast to the flat space, or an `inttoptr` that amounts to one, which may be left unused.
pub struct Widening<'ir> {
    pub flat: Inst<'ir>,
    pub narrow: Value<'ir>,
}

/// An operand that stays flat, and that LLVM's own inference would narrow to something that the target lacks.
pub struct Exposed<'ir> {
    pub operand: Use<'ir>,
    /// The constraint of the assembly that is to hide it.
    pub register: char,
}

#[derive(Default)]
pub struct Plan<'ir> {
    pub steps: Vec<Step<'ir>>,
    pub links: PrimaryMap<LinkId, Link<'ir>>,
    pub bases: Vec<Narrow<'ir>>,
    pub casts: PrimaryMap<CastId, NewCast<'ir>>,
    pub widenings: Vec<Widening<'ir>>,
    pub exposed: Vec<Exposed<'ir>>,
    /// The casts out of the flat space that need not test for null.
    pub never_null: Vec<Narrow<'ir>>,
}

impl<'ir> Plan<'ir> {
    pub fn bases_of(&self, link: LinkId) -> &[Narrow<'ir>] {
        &self.bases[self.links[link].bases.clone()]
    }
}
